from itertools import combinations

import pytest

from lexicons.cues import cues, grammar
from lexicons.errors import LexiconError
from lexicons.normalise import fold
from lexicons.wordlists import WordLists, read_lists
from tests.needs import reference


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "爆甜\n起沙\n",
        "爆甜\r\n\r\n 起沙\u3000",
        "爆甜\r起沙",
        "爆甜、起沙",
        "# 本店常用\n爆甜 起沙  # 西瓜用",
        'word,weight\n"爆甜",0.9\n"起沙",1\n,\n',
        "爆甜\t3\ta\n起沙\t2\ta",
        "1.爆甜\n2. 起沙",
    ],
)
def test_a_list_as_people_save_it(tmp_path, text, encoding):
    assert read_lists([saved(tmp_path / "positive.txt", text, encoding)]) == WordLists(frozenset({"爆甜", "起沙"}))


def test_words_are_spelt_as_reviews_are(tmp_path):
    lists = read_lists([saved(tmp_path / "正面.txt", "新鮮\nQ彈\n👍\n[強]")])
    assert lists.positive == {"新鲜", "q弹", "[拇指向上]", "[强]"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Positive_words.TXT", "positive"),
        ("neg.txt", "negative"),
        ("負面詞.txt", "negative"),
        ("否定词.txt", "negators"),
        ("degree.txt", "degree"),
        ("商品名.txt", "produce"),
    ],
)
def test_the_name_says_what_a_file_lists(tmp_path, name, kind):
    saved(tmp_path / name, "某词")
    assert read_lists([tmp_path]) == WordLists(**{kind: frozenset({"某词"})})


def test_hownets_layout_under_garbled_names(tmp_path):
    files = {
        "a.txt": "中文正面评价词语\t4\r\n\r\n爆甜 \r\n两可 \r\n对 ... 满意 \r\n",
        "b.txt": "中文负面情感词语\t2\r\n\r\n窝火 \r\n两可 \r\n",
        "c.txt": "中文程度级别词语\t\t1(个数)\r\n\r\n1. “极其|extreme”\t1\r\n倍儿\r\n",
        "d.txt": "中文主张词语\t\t1\r\n\r\n1. {perception|感知}\t1\t\r\n寻思\r\n",
        "正面评价词语（英文）.txt": "tasty",
        "README.txt": "说明",
    }
    for name, text in files.items():
        saved(tmp_path / name, text, "gb18030")
    assert read_lists([tmp_path]) == WordLists(frozenset({"爆甜"}), frozenset({"窝火"}), degree=frozenset({"倍儿"}))


def test_hownet_as_published_adds_words_and_spoils_none_of_ours():
    ours = WordLists.shipped()
    lists = ours.merged(read_lists([reference("data/hownet")]))
    assert min(len(lists.positive), len(lists.negative)) > 4000
    assert len(lists.degree) > 200
    assert not lists.degree & (ours.positive | ours.negative | ours.negators)
    assert not (lists.positive | lists.negative) & (ours.degree | ours.negators | ours.produce)


def test_a_users_list_can_change_a_words_side_but_not_its_kind():
    theirs = WordLists(positive=frozenset({"酸", "真"}), degree=frozenset({"好", "倍儿"}))
    lists = WordLists.shipped().merged(theirs)
    assert "酸" in lists.positive - lists.negative
    assert {"真", "倍儿"} <= lists.degree - lists.positive
    assert "好" in lists.positive - lists.degree


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.txt", "好吃".encode(), "Cannot tell what"),
        ("正面和负面.txt", "好吃".encode(), "Cannot tell what"),
        ("positive.txt", b"", "no Chinese word"),
        ("positive.txt", b"tasty\n", "no Chinese word"),
        ("positive.xlsx", b"PK\x03\x04\xff\xff\x80", "not text"),
        pytest.param("positive.txt", b"a" * 5_000_001, "over 5 MB", id="large"),
    ],
)
def test_an_unusable_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexiconError, match=message) as caught:
        read_lists([tmp_path / name])
    assert name in str(caught.value)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(LexiconError, match="cannot be read"):
        read_lists([tmp_path / "positive.txt"])
    with pytest.raises(LexiconError, match=r"holds no \.txt file"):
        read_lists([tmp_path])


def test_each_shipped_word_is_of_one_kind_and_spelt_as_reviews_are():
    lists = WordLists.shipped()
    kinds = [lists.positive, lists.negative, lists.negators, lists.degree, lists.produce]
    assert [shared for one, other in combinations(kinds, 2) if (shared := one & other)] == []
    assert [word for words in (*kinds, cues(), *grammar().values()) for word in words if fold(word) != word] == []
