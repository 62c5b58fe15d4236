"""Results for other programs and for readers: JUnit XML, web pages, LaTeX and pictures."""
