"""Browser contexts that are wiped and used again."""

from collections import defaultdict
from urllib.parse import urlsplit


class Profiles:
    """Stands in for the browser. A context keeps its process, and so the code that V8 has compiled.

    Compiling plotly and Streamlit is most of a load. All that a page could read is wiped.
    """

    def __init__(self, browser):
        self._browser, self._kinds = browser, {}
        self._free, self._origins = defaultdict(list), defaultdict(set)

    def new_context(self, **options):
        kind = repr(sorted(options.items()))
        if self._free[kind]:
            return self._free[kind].pop()
        context = self._browser.new_context(**options)
        context.new_page()  # The process would end with its last page.
        context.on("framenavigated", self._note_origin)
        self._kinds[context] = kind
        return context

    def _note_origin(self, frame):
        if frame.url.startswith("http"):
            self._origins[frame.page.context].add(f"http://{urlsplit(frame.url).netloc}")

    def take_back(self, context):
        blank, *pages = context.pages
        for page in pages:
            page.close()
        context.unroute_all(behavior="ignoreErrors")
        context.clear_cookies()
        devtools = context.new_cdp_session(blank)
        for origin in self._origins.pop(context, ()):
            devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        devtools.detach()
        self._free[self._kinds[context]].append(context)
