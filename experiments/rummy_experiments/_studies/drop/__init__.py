"""The dropping study: which hands should a player of Indian Rummy drop?"""
