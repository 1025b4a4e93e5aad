"""Making a follow-up stand alone, from the earlier questions and answers."""
