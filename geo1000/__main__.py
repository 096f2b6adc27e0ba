from geo1000.cli import main

main(prog_name="geo1000")
