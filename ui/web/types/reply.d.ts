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

interface Show {
  /** The sidebar's controls, while the drawer is open. */
  sidebar?: Spec[];
}
