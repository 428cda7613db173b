"""What other tests take for granted: a visitor finds nothing of the one who had the context before."""

FOUND = """async () => [
  localStorage.length, sessionStorage.length, document.cookie.includes("trace"),
  (await indexedDB.databases()).length, (await caches.keys()).length,
]"""
LEAVE_TRACES = """async () => {
  localStorage.a = sessionStorage.a = document.cookie = "trace=1";
  await new Promise((done) => { indexedDB.open("a").onsuccess = done; });
  await caches.open("a");
}"""


def test_a_context_that_is_used_again_is_empty(new_visitor, address):
    (first := new_visitor()).page.goto(health := f"{address}_stcore/health")
    first.page.evaluate(LEAVE_TRACES)
    assert all(first.page.evaluate(FOUND))
    first.context.route(health, lambda route: route.abort())
    first.leave()
    (second := new_visitor()).page.goto(health)
    assert second.context is first.context and not any(second.page.evaluate(FOUND))
