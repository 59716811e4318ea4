"""Speech engines, each of which says a line and reports when each of its sounds comes.

`worker` is the process in which they run, and nothing else imports them. `espeak` speaks every
language, `openjtalk` Japanese, and `piper` English.
"""
