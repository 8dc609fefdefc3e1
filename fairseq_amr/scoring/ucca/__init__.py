"""The UCCA scores of SemEval-2019 Task 1."""
