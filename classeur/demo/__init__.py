"""An invented pottery studio, to try Classeur on. Its words are in `texts/`, one file a language."""
