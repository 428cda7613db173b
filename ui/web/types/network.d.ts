// What a network adds to a show: see ui/show/network.py.

/** Layer 0 is the inputs. */
interface Unit {
  layer: number;
  index: number;
}

interface Runner {
  /** The steps that `weights` holds, where it does not hold them all. */
  kept?: Int32Array;
  /** How well it does at some steps: the share in their right class, or else the RMSE. */
  scores?: { steps: Int32Array; classes: boolean; training: Float32Array; test: Float32Array | null };
}
