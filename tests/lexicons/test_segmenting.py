import pytest

from lexicons.errors import LexiconError
from lexicons.segmenting import SegmenterName, load_segmenter

WORDS = ["质量", "质量问题", "冰糖心", "嘎嘣脆", "生"]


@pytest.fixture(scope="module", params=SegmenterName)
def segmenter(request):
    folder = request.getfixturevalue("pkuseg_model") if request.param == SegmenterName.PKUSEG else None
    return load_segmenter(request.param, WORDS, folder)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("这苹果嘎嘣脆啊", "嘎嘣脆"),
        ("切开全是冰糖心", "冰糖心"),
        ("这是质量问题吧", "质量问题"),
        ("花生很香", "花生"),
        ("好吃[拇指向上]再来", "[拇指向上]"),
    ],
)
def test_a_word_stays_whole(segmenter, text, word):
    assert word in segmenter.cut(text)


def test_a_word_that_begins_a_longer_one_is_cut_where_it_ends(segmenter):
    assert segmenter.cut("质量问了客服")[0] == "质量"


def test_pkusegs_own_user_dictionary_falls_into_that_trap():
    from spacy_pkuseg import Preprocesser

    assert Preprocesser(WORDS).solve("质量问了客服")[0][0] == "质量问"


@pytest.mark.parametrize("text", ["", " ", " 买了 2.5 kg，\n很甜\u3000[强][ 好", "𠮷a+b(质量)*"])
def test_the_words_joined_are_the_text(segmenter, text):
    assert "".join(segmenter.cut(text)) == text


def test_pkuseg_with_no_folder_and_no_network_names_the_setting(monkeypatch, tmp_path):
    from spacy_pkuseg import config, download

    asked = []

    def offline(url, **_):
        asked.append(url)
        raise ConnectionError

    monkeypatch.setattr(download, "urlopen", offline)
    monkeypatch.setattr(config, "pkuseg_home", str(tmp_path))
    with pytest.raises(LexiconError, match=r"^pkuseg's model could not be downloaded: set TINGKE_PKUSEG_MODEL .*\.$"):
        load_segmenter(SegmenterName.PKUSEG, WORDS)
    assert len(asked) == 1


def test_pkuseg_with_an_empty_folder_names_it_and_the_setting(tmp_path):
    with pytest.raises(LexiconError, match="holds no usable pkuseg model: set TINGKE_PKUSEG_MODEL") as caught:
        load_segmenter(SegmenterName.PKUSEG, WORDS, tmp_path)
    assert str(tmp_path) in str(caught.value)
