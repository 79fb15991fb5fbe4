"""The functions and the model that `keyspan` exports. They check their input, and call down."""

import keyspan.papers  # noqa: F401 (it registers its methods and parts)
