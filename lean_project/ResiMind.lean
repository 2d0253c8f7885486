import ResiMind.Tactic
