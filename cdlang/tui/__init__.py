"""The workbench and the debugger, in Textual."""
