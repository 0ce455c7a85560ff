"""The learned agent's state and inputs. Its networks run outside compiled code."""
