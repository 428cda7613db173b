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
  chart: ChartSpec;
  /** In pixels. */
  width: number;
  height: number | null;
  statistics: { mark: string; lead: string; parts: string[] }[];
  notes: string;
  /** Why a setting was not used. */
  fault: string;
}
