// The Share and Export dialogs: see ui/session/sharing.py.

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

interface Show {
  share?: ShareSpec;
  exports?: { offered: OfferedExport[]; title: string; figure: FigureSpec | null; controls: Control[] };
}

interface FigureSpec {
  title: string;
  /** A flat chart in place of one in 3D. */
  chart: ChartSpec | null;
  fits: { mark: string; equation: string; lines: string[][] }[];
  notes: string;
}
