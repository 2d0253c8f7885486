import Lean
/-! # Asking the kernel -/
namespace ResiMind.Repl
open Lean

/-- The driver limits time and memory, so the kernel's own counters are off. -/
private def kernelOptions : Options := maxRecDepth.set (maxHeartbeats.set {} 0) 100000000

def describeRefusal : Kernel.Exception → String
  | .interrupted => "interrupted"
  | .deepRecursion => "the kernel ran out of stack"
  | .excessiveMemory => "the kernel ran out of memory"
  | .other message => s!"the kernel refused the proof: {message}"
  | _ => "the kernel refused the proof"

def addToKernel (env : Kernel.Environment) (declaration : Declaration) (cancel : IO.CancelToken) :
    IO (Except String Kernel.Environment) :=
  IO.lazyPure fun _ => (env.addDecl kernelOptions declaration cancel).mapError describeRefusal

def allowedAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

end ResiMind.Repl
