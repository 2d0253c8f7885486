import Lake
open Lake DSL

package resimind where
  srcDir := "lean_project"
  leanOptions := #[⟨`autoImplicit, false⟩]

@[default_target]
lean_lib ResiMind

@[default_target]
lean_exe «resimind-worker» where
  root := `ResiMind.Repl.Main
  supportInterpreter := true

/-- The starter library's export. -/
lean_lib Library where
  srcDir := "../theorem_memory/lean"
