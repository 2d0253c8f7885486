import ResiMind.Repl.Requests
import ResiMind.Tactic
/-! # The worker: one reply for each request, in order -/
open Lean ResiMind.Repl

def main (arguments : List String) : IO UInt32 := do
  let [requestPath, replyPath] := arguments
    | IO.eprintln "This program is started by resimind-lean."; return 2
  let channel ← Channel.open requestPath replyPath
  searchPathRef.set (← addSearchPathFromEnv [])
  let worker : Worker :=
    { channel, timer := ← Timer.start, headers := ← Headers.new, checkers := ← IO.mkRef none
      kept := ← IO.mkRef {}, lastSource := ← IO.mkRef ("", #[]), project := ← IO.mkRef {}
      empty := ← mkEmptyEnvironment }
  channel.send "ready"
  repeat
    let line ← channel.receive
    let answer := IO.ofExcept (Json.parse line) >>= worker.answer
    channel.send (← answer.tryCatch fun error => pure (json% { error: $(toString error) })).compress
  return 0
