import Lean.Data.Json
import Std.Sync
/-!
# The worker's end of the pipes

Requests and replies are JSON lines on pipes of their own, so nothing that Lean code prints can pass
for a reply. A second thread does the reading. That way the end of the pipe, which means that the
driver is gone, is seen while the main thread is busy.
-/
namespace ResiMind.Repl
open Lean

structure Channel where
  private requests : Std.Channel.Sync String
  private replies : IO.FS.Handle

def Channel.open (requestPath replyPath : String) : IO Channel := do
  let requests := (← Std.Channel.new).sync
  let input ← IO.FS.Handle.mk requestPath .read
  let listen : IO Unit := do
    repeat
      let line ← input.getLine
      if line.isEmpty then IO.Process.forceExit 0
      requests.send line
  discard <| IO.asTask listen .dedicated
  return { requests, replies := ← IO.FS.Handle.mk replyPath .append }

def Channel.receive (channel : Channel) : BaseIO String := channel.requests.recv

def Channel.send (channel : Channel) (line : String) : IO Unit := do
  channel.replies.putStr (line ++ "\n")
  channel.replies.flush

/-- Stops the driver's clock, so that loading imports is not charged to the request. -/
def Channel.whileLoading {α : Type} (channel : Channel) (load : IO α) : IO α := do
  channel.send "loading"
  try load finally channel.send "loaded"

end ResiMind.Repl
