import ResiMind.Tactic.Formula
namespace ResiMind.Enclose
open Lean OverReals
def compare (_ : Operations) (_ : String) (_ _ : Array String) (_ : List Json) :
    Except String Expr := throw "no bounds yet"
end ResiMind.Enclose
