// What ui/show/lesson.py and ui/show/lesson_editor.py send.

interface Prediction {
  prompt: string;
  choices: string[];
  answer: number;
}

interface LessonBeat {
  name: string;
  /** Changes each time a lesson is opened. */
  opening: string;
  author: "gallery" | "sender" | "you";
  title: string;
  beat: number;
  beats: number;
  text: string;
  edited: boolean;
  about: string[];
  question: Prediction | null;
}

interface DraftBeat {
  at: number;
  text: string;
  /** The text as students will read it, where that differs. */
  filled: string;
  faults: string[];
  question: Prediction | null;
  about: string;
  goal: number | null;
  mayChange: string;
  /** Null for a scene that cannot be a challenge. */
  changes: [string, string][] | null;
  check: { text: string; tone: string } | null;
  onShow: boolean;
  placeholders: [string, string][];
}

interface Sending {
  link: string;
  qr: Uint8Array[] | null;
  note: string;
  offer: string;
}

interface Draft {
  title: string;
  summary: string;
  /** The start of each beat's text. */
  beats: string[];
  beat: DraftBeat | null;
  gallery: [string, string][];
  parts: [string, string][];
  longest: Record<string, number>;
  mostChoices: number;
  sending: Sending | null;
}

interface Show {
  lesson?: LessonBeat | null;
  draft?: Draft | null;
  caption?: { title: string; note: string } | null;
}
