from iv4xrl.cli import main

main(prog_name="iv4xrl")
