"""The knocking study: when should a player of Gin or Knock Rummy knock?"""
