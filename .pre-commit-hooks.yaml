- id: resimind-lean-ci
  name: resimind-lean ci
  description: Replay the Lake project in the kernel, and report what rests on sorry or an axiom.
  entry: resimind-lean ci
  language: python
  files: (\.lean|^lakefile\.toml|^lean-toolchain|^resimind\.(toml|lock|baseline))$
  pass_filenames: false
