// The Points tab: see ui/show/tabs/points.py and ui/session/uploads.py.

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

interface Show {
  table?: { editing: boolean; hasLines: boolean; file: FileSpec | null };
}
