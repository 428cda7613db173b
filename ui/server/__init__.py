"""The Streamlit host. Nothing else imports Streamlit."""
