// What `reply` sends besides the show: see ui/session/reply.py.

/** A file in a message: base64 where the host carries only JSON. */
type Bytes = Uint8Array | string;

interface Desk {
  text: string;
  sheets: string[];
}

interface Reply {
  session: string;
  heard: Record<string, number>;
  visits: number;
  /** Neither of these two comes during a drag. */
  address?: string;
  desk?: Desk;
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
