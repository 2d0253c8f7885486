from resimind_lean.frontends.cli.app import main

main()
