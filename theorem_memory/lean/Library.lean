import Library.Part1
