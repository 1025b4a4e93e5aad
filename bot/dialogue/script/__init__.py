"""Running the operator's forms, rules and stories."""
