import ResiMind.Repl.Certify
import ResiMind.Repl.Channel
/-! # The worker: one reply for each request, in order -/
open Lean ResiMind.Repl

def main (arguments : List String) : IO UInt32 := do
  let [requestPath, replyPath] := arguments
    | IO.eprintln "This program is started by resimind-lean."; return 2
  let channel ← Channel.open requestPath replyPath
  searchPathRef.set (← addSearchPathFromEnv [])
  let checkers ← loadCheckers
  channel.send (json% { ready: $versionString })
  repeat
    let (line, cancel) ← channel.receive
    let answer : IO Json := do
      let request ← IO.ofExcept (Json.parse line)
      match request.getObjValD "op" with
      | "certify" => certify checkers request cancel
      | other => throw (.userError s!"unknown request {other}")
    channel.send (← answer.tryCatch fun error => pure (json% { error: $(toString error) }))
  return 0
