import pytest

import rcm_rules
from rcm_rules.core.resources import MODELS
from rcm_rules.languages import LANGUAGES


@pytest.fixture(params=[lang for lang in LANGUAGES if (MODELS / lang).is_dir()])
def lang(request):
    """Each language that has an embedded model, and whose extra is installed."""
    try:
        rcm_rules.load(lang=request.param)("1")
    except rcm_rules.RcmError as error:
        if f"needs the {request.param} extra" in str(error):
            pytest.skip(str(error))
        raise
    return request.param
