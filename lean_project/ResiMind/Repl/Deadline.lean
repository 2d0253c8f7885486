import Lean.Data.Json
/-!
# Time-outs that keep the worker

A timer thread sets a cancellation token, which the elaborator and the kernel both heed. For code
that heeds nothing, the driver kills the process a little later.
-/
namespace ResiMind.Repl

structure Timer where
  /-- For each piece of work under way: its number, when it is due, and its token. -/
  private running : IO.Ref (Nat × List (Nat × Nat × IO.CancelToken))

def Timer.start : IO Timer := do
  let running ← IO.mkRef (0, ([] : List (Nat × Nat × IO.CancelToken)))
  let watch : IO Unit := do
    repeat
      let now ← IO.monoMsNow
      let (_, work) ← running.get
      for (_, due, token) in work do
        if due ≤ now then IO.CancelToken.set token
      let wait : Nat := work.foldl (fun wait (_, due, _) => min wait (max 1 (due - now))) 25
      IO.sleep wait.toUInt32
  discard <| IO.asTask watch .dedicated
  return ⟨running⟩

/-- A time-out is reported as one even if the work swallowed the interruption and went on. -/
def Timer.limit (timer : Timer) (milliseconds : Nat) (work : IO.CancelToken → IO Lean.Json) :
    BaseIO Lean.Json := do
  let token ← IO.CancelToken.new
  let due := (← IO.monoMsNow) + milliseconds
  let number ← timer.running.modifyGet fun (next, work) => (next, next + 1, (next, due, token) :: work)
  let result ← (work token).toBaseIO
  timer.running.modify fun (next, work) => (next, work.filter (·.1 != number))
  if ← token.isSet then return .mkObj [("timed_out", true)]
  match result with
  | .ok reply => return reply
  | .error error => return .mkObj [("error", toString error)]

end ResiMind.Repl
