"""One function for each thing that a person can do.

In one transaction an action checks the actor's right, makes the change, records who made it and leaves the notices that
follow. It returns a typed result, or raises NotAllowed or Refused, and words nothing.
"""
