"""`seminar grade`: marks, feedback and a page for the class, from a folder of notebooks."""
