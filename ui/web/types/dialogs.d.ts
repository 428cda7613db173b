// What Python sends for lessons, dialogs and the Points tab: see ui/show/lesson.py, ui/session/dialogs.py and
// ui/session/uploads.py.

interface Prediction {
  prompt: string;
  choices: string[];
  /** Null in a draft, until one is marked. */
  answer: number | null;
}

interface LessonBeat {
  /** Its place in the course, from 1, and the lesson after it. 0 if it is not in the course. */
  number: number;
  following: { name: string; title: string } | null;
  name: string;
  /** Changes each time a lesson is opened. */
  opening: string;
  author: "gallery" | "sender" | "you";
  title: string;
  beat: number;
  beats: number;
  text: string;
  edited: boolean;
  pause: number | null;
  about: string[];
  question: Prediction | null;
  /** The beats that ask for one. */
  predictions: number[];
}

interface BeatFields {
  id: number;
  text: string;
  question: Prediction | null;
  about: string;
  goal: number | string | null;
  mayChange: string;
  /** Only then can it be a challenge. */
  descends: boolean;
}

/** What Python has worked out about the chosen beat. */
interface DraftBeat {
  at: number;
  /** The text as students will read it, where that differs. */
  filled: string;
  faults: string[];
  check: { text: string; tone: string } | null;
  onShow: boolean;
  placeholders: [string, string][];
}

interface Sending {
  link: string;
  qr: Uint8Array[] | null;
  note: string;
  offer: string;
  warnings: string[];
}

interface Draft {
  title: string;
  summary: string;
  beats: BeatFields[];
  beat: DraftBeat | null;
  gallery: [string, string][];
  parts: [string, string][];
  longest: Record<string, number>;
  changes: [string, string][];
  mostChoices: number;
  sending: Sending | null;
}

interface Dialog {
  name: string;
  title: string;
  lead: string;
  items: Spec[];
}

interface ShareSpec {
  link: string;
  snippet: string;
  note: string;
  /** The label of a button that puts private rows in the link, or takes them out. */
  offer: string;
  withoutData: boolean;
  qr: Uint8Array[] | null;
  canSave: boolean;
  words: Control[];
  challenge: Control[];
  check: { text: string; tone: string } | null;
}

interface OfferedExport {
  key: string;
  group: string;
  label: string;
  help: string;
  /** The file's. */
  name: string;
}

interface FigureSpec {
  title: string;
  chart: ChartSpec;
  /** In pixels. */
  width: number;
  height: number | null;
  statistics: { mark: string; lead: string; parts: string[] }[];
  notes: string;
  /** Why a setting was not used. */
  fault: string;
}

interface FileSpec {
  name: string;
  refused: boolean;
  lines: [number: number, text: string, role: "names" | "data" | "skipped"][];
  count: number;
  /** Lines count from 1, and 0 is none. */
  marks: { header: number; first: number; last: number };
  /** Whether the user set any of the marks. */
  chosen: boolean;
  turned: boolean;
  /** The answer that turns the table, or turns it back. */
  turn: Record<string, string>;
  questions: Control[];
  notes: string[];
}
