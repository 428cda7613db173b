"""One visitor's state, the gestures that change it, and the reply to them."""
