import ResiMind.Certificate.Proof
import ResiMind.Certificate.Residue
import ResiMind.Certificate.Trace
