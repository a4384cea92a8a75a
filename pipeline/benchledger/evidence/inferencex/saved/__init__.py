"""Responses of InferenceX that a user has saved and added."""
