"""The plots. The window shows them, and the reports draw the same ones off screen."""
