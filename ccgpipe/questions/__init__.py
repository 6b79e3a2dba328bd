"""Classifying questions by the kind of answer that they ask for, with predicates from the CCG parse."""

from ccgpipe.questions.classifier import QuestionClassifier, coarse_class
from ccgpipe.questions.labelled import Question, read_questions

__all__ = ["Question", "QuestionClassifier", "coarse_class", "read_questions"]
