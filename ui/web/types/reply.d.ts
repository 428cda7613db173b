// What `reply` sends besides the show: see ui/session/reply.py.

interface Snapshot {
  text: string;
  sheets: string[];
}

interface Reply {
  session: string;
  heard: Record<string, number>;
  visits: number;
  /** Neither of these two comes during a drag. */
  address?: string;
  snapshot?: Snapshot;
  pieces: {
    serial: number;
    name: string;
    keep: boolean;
    data: Uint8Array<ArrayBuffer>;
    first: boolean;
    last: boolean;
  }[];
  morePieces: boolean;
}

/** SVG paths, each after its classes. */
type Picture = [string, string][];

interface Dialog {
  name: string;
  title: string;
  lead: string;
  items: Spec[];
}

interface Show {
  dialog?: Dialog | null;
  /** The sidebar's controls, while the drawer is open. */
  sidebar?: Spec[];
}
