"""Maps and cases as SVG that needs no script, style sheet or other file."""
