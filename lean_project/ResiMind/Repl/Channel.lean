import Lean.Data.Json
import Std.Sync
/-!
# The worker's end of the pipes

Requests and replies are JSON lines on pipes of their own, so nothing that Lean code prints can pass
for a reply. A second thread does the reading. That way a cancellation is seen while the main thread
is busy, and so is the end of the pipe, which means that the driver is gone.
-/
namespace ResiMind.Repl
open Lean

structure Channel where
  private requests : Std.Channel.Sync (String × IO.CancelToken)
  private replies : IO.FS.Handle

/-- Requests are numbered from zero as they arrive; the line `cancel N` interrupts number `N`. -/
private def listen (input : IO.FS.Handle)
    (requests : Std.Channel.Sync (String × IO.CancelToken)) : IO Unit := do
  -- More than the driver ever has unanswered.
  let remembered := 4096
  let mut tokens : Std.HashMap Nat IO.CancelToken := {}
  let mut next := 0
  repeat
    let line ← input.getLine
    if line.isEmpty then IO.Process.forceExit 0
    if line.startsWith "cancel " then
      if let some token := (line.drop 7).trimAscii.toNat?.bind (tokens[·]?) then token.set
    else
      let token ← IO.CancelToken.new
      tokens := (tokens.erase (next - remembered)).insert next token
      next := next + 1
      requests.send (line, token)

def Channel.open (requestPath replyPath : String) : IO Channel := do
  let requests := (← Std.Channel.new).sync
  let input ← IO.FS.Handle.mk requestPath .read
  discard <| IO.asTask (listen input requests) .dedicated
  return { requests, replies := ← IO.FS.Handle.mk replyPath .append }

def Channel.receive (channel : Channel) : BaseIO (String × IO.CancelToken) := do
  let _ : Inhabited IO.CancelToken := ⟨← IO.CancelToken.new⟩
  channel.requests.recv

def Channel.send (channel : Channel) (reply : Json) : IO Unit := do
  channel.replies.putStr (reply.compress ++ "\n")
  channel.replies.flush

end ResiMind.Repl
