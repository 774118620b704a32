import { hasChinese } from "../../retrieval/terms.ts";

const table = (text: string): Map<string, string> =>
  new Map(text.split(/,\s+/).map((entry) => [entry.slice(0, entry.indexOf(" ")), entry.slice(entry.indexOf(" ") + 1)]));

/** Common terms of research, mostly of computing. It serves only when there is no model to translate. */
const ENGLISH = table(`人工智能 artificial intelligence, 机器学习 machine learning, 深度 deep, 学习 learning,
  强化学习 reinforcement learning, 神经网络 neural network, 神经 neural, 网络 network, 卷积 convolutional, 循环 recurrent,
  大语言模型 large language model, 大型语言模型 large language model, 大模型 large language model, 语言 language, 模型 model,
  自然语言处理 natural language processing, 注意力机制 attention mechanism, 注意力 attention, 自注意力 self-attention,
  轻量级 lightweight, 轻量化 lightweight, 轻量 lightweight, 高效 efficient, 效率 efficiency, 稀疏 sparse, 线性 linear,
  压缩 compression, 量化 quantization, 剪枝 pruning, 蒸馏 distillation, 知识 knowledge, 知识图谱 knowledge graph, 图 graph,
  预训练 pretraining, 微调 fine-tuning, 训练 training, 推理 reasoning, 推理加速 inference acceleration, 推断 inference,
  加速 acceleration, 对齐 alignment, 幻觉 hallucination, 提示 prompt, 提示词 prompt, 思维链 chain of thought, 指令 instruction,
  上下文 context, 长上下文 long context, 长文本 long text, 智能体 agent, 多智能体 multi-agent, 混合专家 mixture of experts,
  检索增强生成 retrieval augmented generation, 检索增强 retrieval augmented, 检索 retrieval, 信息 information, 搜索 search,
  生成 generation, 生成式 generative, 生成对抗网络 generative adversarial network, 对抗 adversarial, 扩散 diffusion,
  自编码器 autoencoder, 编码器 encoder, 解码 decoding, 位置编码 positional encoding, 嵌入 embedding, 向量 vector,
  表示 representation, 表征 representation, 对比学习 contrastive learning, 迁移学习 transfer learning, 联邦 federated,
  自监督 self-supervised, 半监督 semi-supervised, 无监督 unsupervised, 监督 supervised, 少样本 few-shot, 小样本 few-shot,
  零样本 zero-shot, 元学习 meta-learning, 持续学习 continual learning, 多模态 multimodal, 多语言 multilingual, 低秩 low-rank,
  计算机视觉 computer vision, 视觉 vision, 图像 image, 影像 imaging, 视频 video, 语音 speech, 文本 text, 代码 code, 三维 3D,
  点云 point cloud, 目标检测 object detection, 检测 detection, 识别 recognition, 分割 segmentation, 分类 classification,
  聚类 clustering, 回归 regression, 预测 prediction, 跟踪 tracking, 重建 reconstruction, 超分辨率 super-resolution, 人脸 face,
  语义 semantic, 机器翻译 machine translation, 翻译 translation, 问答 question answering, 摘要 summarization, 对话 dialogue,
  情感分析 sentiment analysis, 推荐系统 recommender system, 推荐 recommendation, 时间序列 time series, 异常 anomaly,
  自动驾驶 autonomous driving, 机器人 robot, 具身 embodied, 控制 control, 规划 planning, 优化 optimization, 算法 algorithm,
  梯度 gradient, 泛化 generalization, 鲁棒性 robustness, 可解释性 interpretability, 可解释 interpretable, 公平性 fairness,
  隐私 privacy, 差分隐私 differential privacy, 安全 security, 攻击 attack, 防御 defense, 评估 evaluation, 评测 evaluation,
  基准 benchmark, 数据集 dataset, 数据库 database, 数据增强 data augmentation, 数据 data, 综述 survey, 架构 architecture,
  分布式 distributed, 并行 parallel, 边缘 edge, 移动端 mobile, 计算 computing, 芯片 chip, 区块链 blockchain, 软件 software,
  测试 testing, 操作系统 operating system, 编译器 compiler, 漏洞 vulnerability, 存储 storage, 调度 scheduling,
  因果 causal, 贝叶斯 Bayesian, 统计 statistical, 概率 probability, 随机 stochastic, 不确定性 uncertainty, 博弈论 game theory,
  偏微分方程 partial differential equation, 数学 mathematics, 模拟 simulation, 量子 quantum, 纠错 error correction,
  纠缠 entanglement, 超导 superconductivity, 拓扑 topological, 黑洞 black hole, 引力波 gravitational wave, 暗物质 dark matter,
  中微子 neutrino, 星系 galaxy, 材料 material, 纳米 nano, 石墨烯 graphene, 钙钛矿 perovskite, 太阳能电池 solar cell,
  电池 battery, 锂 lithium, 催化 catalysis, 半导体 semiconductor, 分子 molecular, 动力学 dynamics, 化学 chemistry,
  蛋白质 protein, 折叠 folding, 结构 structure, 设计 design, 基因 gene, 基因组 genome, 编辑 editing, 单细胞 single-cell,
  细胞 cell, 测序 sequencing, 药物 drug, 发现 discovery, 癌症 cancer, 肿瘤 tumor, 免疫 immune, 免疫治疗 immunotherapy,
  治疗 treatment, 诊断 diagnosis, 疫苗 vaccine, 病毒 virus, 肠道菌群 gut microbiota, 医学 medical, 医疗 medical, 临床 clinical,
  糖尿病 diabetes, 阿尔茨海默病 Alzheimer's disease, 抑郁 depression, 睡眠 sleep, 记忆 memory, 大脑 brain, 认知 cognitive,
  脑机接口 brain-computer interface, 气候变化 climate change, 气候 climate, 天气 weather, 遥感 remote sensing, 生态 ecology,
  碳排放 carbon emissions, 能源 energy, 农业 agriculture, 经济增长 economic growth, 金融 finance, 贫困 poverty,
  教育 education, 政策 policy, 社交媒体 social media`);
const TERM = new RegExp([...ENGLISH.keys()].sort((a, b) => b.length - a.length).join("|"), "g");
const CONNECTING =
  /基于|用于|面向|利用|使用|如何|怎么样?|研究|方法|技术|应用|影响|问题|以及|\s[在中里上下对与和及或是了有]+\s/g;

/** The English that a glossary and the topic's own Latin words give, and the Chinese that is left over. */
export function byGlossary(topic: string): { english: string; untranslated: string[] } {
  const spaced = topic.replace(TERM, (term) => ` ${ENGLISH.get(term)} `).replace(/\p{sc=Han}+/gu, " $& ");
  const words =
    spaced
      .replace(CONNECTING, "  ")
      .replace(CONNECTING, " ")
      .match(/[^\s、。,;]+/g) ?? [];
  return { english: words.filter((word) => !hasChinese(word)).join(" "), untranslated: words.filter(hasChinese) };
}

const SPELLED_OUT = table(`LLM large language model, VLM vision language model, RAG retrieval augmented generation,
  RL reinforcement learning, RLHF reinforcement learning human feedback, NLP natural language processing,
  CNN convolutional neural network, RNN recurrent neural network, GNN graph neural network, ViT vision transformer,
  GAN generative adversarial network, VAE variational autoencoder, MoE mixture of experts, CoT chain of thought,
  ML machine learning, AI artificial intelligence, ASR speech recognition, NER named entity recognition,
  QA question answering, SSM state space model, PDE partial differential equation, RCT randomized controlled trial`);
const ABBREVIATION = new RegExp(String.raw`\b(${[...SPELLED_OUT.keys()].join("|")})s?\b`, "gi");

export const spelledOut = (text: string): string =>
  text.replace(ABBREVIATION, (all, short: string) => {
    const known = [...SPELLED_OUT].find(([key]) => key.toLowerCase() === short.toLowerCase());
    return known?.[1] ?? all;
  });
