"""Pictures for slides: the canvas, its animation, and the charts."""
