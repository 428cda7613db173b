// What ui/show/lesson.py sends.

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

interface Show {
  lesson?: LessonBeat | null;
  draft?: Draft | null;
  unsavedDraft?: boolean;
  caption?: { title: string; note: string } | null;
}
