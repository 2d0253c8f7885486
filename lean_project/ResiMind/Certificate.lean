import ResiMind.Certificate.Ball.Inverses
import ResiMind.Certificate.Joints
import ResiMind.Certificate.Proof
import ResiMind.Certificate.Residue
import ResiMind.Certificate.Sparse
import ResiMind.Certificate.Trace
import ResiMind.Laws
