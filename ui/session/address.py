"""The address bar, to and from a session."""

from urllib.parse import urlencode

from ui import links
from ui.lessons.lesson import Place
from ui.lessons.lesson_link import WHOLE, place_from_query, place_to_query, read_beat
from ui.links import MAX_QUERY
from ui.scene.examples import FIRST_VISIT
from ui.scene.scene import Scene
from ui.session.session import Session

_LAST_IN_A_LINK = ("v", "lesson", WHOLE, "beat")
_PUNCTUATION = ".,;:!?)]}>*'\"’”»…。） "


def query_of(scene: Scene, place: Place | None, with_rows: bool = False) -> dict[str, str]:
    """The query that opens `scene`: in its lesson, if a link can hold that too."""
    lesson = place and place_to_query(place, with_rows)
    if place and lesson and scene == place.written.scene:
        return lesson
    query = links.to_query(scene, with_rows)
    return lesson | query if lesson and len(urlencode(lesson | query)) <= MAX_QUERY else query


def current_address(session: Session) -> dict[str, str]:
    state = session.scene, session.place
    if state != session.addressed:
        session.addressed, session.address = state, query_of(*state)
    return session.address


def open_address(session: Session, query: dict[str, str]) -> None:
    """The page was opened at this address, or went to it by Back or Forward."""
    # A link that is copied from a sentence brings along what follows it. None of these values ends that way.
    query = {
        name: text.rstrip(_PUNCTUATION) if name in _LAST_IN_A_LINK else text for name, text in query.items()
    }
    with session.attempt():
        scene, place = links.from_query(query), place_from_query(query)
        if place:
            with session.attempt():
                place = place._replace(beat=read_beat(query, place.lesson))
        elif "beat" in query:
            session.notice = "The link asks for a beat, but names no lesson."
        session.arrive(scene or (place.written.scene if place else FIRST_VISIT), place)
    # An address that could not be opened stays in the bar until the next edit, so that it can be mended.
    session.addressed, session.address = (session.scene, session.place), dict(query)
