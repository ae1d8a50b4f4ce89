<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>nearfield</name>
    <message>
      <source>Reading it again undoes the cells, rows and labels that you changed here.</source>
      <translation>重新读取会撤销你在这里对单元格、行和标签所做的修改。</translation>
    </message>
    <message>
      <source>Codes or amounts: {names}? They are taken for amounts.</source>
      <translation>{names} 是代码还是数量？目前按数量处理。</translation>
    </message>
    <message>
      <source>{n:,} far rows are clustered by themselves.</source>
      <translation>{n:,} 个离群行自成一簇。</translation>
    </message>
    <message>
      <source>The clusters are merely low, middle and high in every column. Is that what you want?</source>
      <translation>各簇只是在每一列上都偏低、居中或偏高。这是你想要的吗？</translation>
    </message>
    <message>
      <source>{name} has changed since these rows were read from it.</source>
      <translation>读取这些行之后，{name} 已有改动。</translation>
    </message>
    <message>
      <source>Each “{name}” has several rows, which may land in different clusters.</source>
      <translation>每个“{name}”有多行，可能被分到不同的簇。</translation>
    </message>
    <message>
      <source>One row for each {name}</source>
      <translation>每个 {name} 一行</translation>
    </message>
    <message>
      <source>Does “{name}” say how much each row counts? It is taken for an amount.</source>
      <translation>“{name}”是否表示每行的权重？目前按数量处理。</translation>
    </message>
    <message>
      <source>They are amounts</source>
      <translation>是数量</translation>
    </message>
    <message>
      <source>They are codes</source>
      <translation>是代码</translation>
    </message>
    <message>
      <source>Is “{name}” a code or an amount? It is taken for an amount.</source>
      <translation>“{name}”是代码还是数量？目前按数量处理。</translation>
    </message>
    <message>
      <source>One far row takes a cluster for itself.</source>
      <translation>一个离群行独占了一个簇。</translation>
    </message>
    <message>
      <source>Set aside</source>
      <translation>搁置</translation>
    </message>
    <message>
      <source>Compare shapes</source>
      <translation>比较形状</translation>
    </message>
    <message>
      <source>Use it as it is now</source>
      <translation>使用最新内容</translation>
    </message>
    <message>
      <source>Keep these rows</source>
      <translation>保留这些行</translation>
    </message>
    <message>
      <source>It is taken to be “{name}”.</source>
      <translation>目前取“{name}”。</translation>
    </message>
    <message>
      <source>That is predicted hardly better than by a plain guess.</source>
      <translation>对它的预测几乎不比简单猜测更准。</translation>
    </message>
    <message>
      <source>Which column is to be predicted?</source>
      <translation>要预测哪一列？</translation>
    </message>
    <message>
      <source>It is the weight</source>
      <translation>是权重</translation>
    </message>
    <message>
      <source>It is an amount</source>
      <translation>是数量</translation>
    </message>
    <message>
      <source>It is a code</source>
      <translation>是代码</translation>
    </message>
    <message>
      <source>{name}</source>
      <translation>{name}</translation>
    </message>
    <message>
      <source>Keep them</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep the levels</source>
      <translation>保留高低</translation>
    </message>
    <message>
      <source>{note}.</source>
      <translation>{note}。</translation>
    </message>
    <message>
      <source>Keep the rows</source>
      <translation>保留原有的行</translation>
    </message>
    <message>
      <source>That is right</source>
      <translation>没错</translation>
    </message>
    <message>
      <source>Each “{name}” is predicted without any of its own rows.</source>
      <translation>预测每个“{name}”时，都不使用它自己的任何一行。</translation>
    </message>
    <message>
      <source>The rows follow “{name}”, so whole stretches of time are held out.</source>
      <translation>各行按“{name}”排列，因此按整段时间留出。</translation>
    </message>
    <message>
      <source>A distance is learned for each fold, so there are only {n}.</source>
      <translation>每一折都要学习一次距离，因此只分 {n} 折。</translation>
    </message>
    <message>
      <source>There are too few different rows to cross-validate. Add more.</source>
      <translation>不同的行太少，无法交叉验证。请添加更多行。</translation>
    </message>
    <message>
      <source>Rows whose “{name}” starts alike are held out together.</source>
      <translation>“{name}”开头相同的行会一起留出。</translation>
    </message>
    <message>
      <source>What moves the probability of “{name}”</source>
      <translation>影响“{name}”概率的因素</translation>
    </message>
    <message>
      <source>(blank)</source>
      <translation>（空白）</translation>
    </message>
    <message>
      <source>What moves the estimate</source>
      <translation>影响估计值的因素</translation>
    </message>
    <message>
      <source>What moves the probability of the predicted class</source>
      <translation>影响预测类别概率的因素</translation>
    </message>
    <message>
      <source>{name} = {value} ({effect})</source>
      <translation>{name} = {value}（{effect}）</translation>
    </message>
    <message>
      <source>{n} point</source>
      <translation>{n} 个百分点</translation>
    </message>
    <message>
      <source>{n} points</source>
      <translation>{n} 个百分点</translation>
    </message>
    <message>
      <source>These are the centres that were saved with the scene.</source>
      <translation>这些是随场景保存的中心。</translation>
    </message>
    <message>
      <source>Placed by hand</source>
      <translation>手动放置</translation>
    </message>
    <message>
      <source>Centres before the edit</source>
      <translation>编辑前的中心</translation>
    </message>
    <message>
      <source>The centre is a medoid: the real point with the least sum of distances.</source>
      <translation>聚类中心是代表点（medoid）：距离之和最小的真实样本点。</translation>
    </message>
    <message>
      <source>Sum of distances</source>
      <translation>距离之和</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Click to place the starting centres. Still to place: {n}.</source>
      <translation>单击放置初始中心，还需放置 {n} 个。</translation>
    </message>
    <message>
      <source>Accuracy on the {n:,} rows that have “{name}”: {value:.1%}</source>
      <translation>在有“{name}”的 {n:,} 行上的准确率：{value:.1%}</translation>
    </message>
    <message>
      <source>KNN needs labelled points. Give some points a class, or use the clusters as classes.</source>
      <translation>KNN 需要带标签的点。请为一些点指定类别，或把簇用作类别。</translation>
    </message>
    <message>
      <source>k = {k} needs that many labelled points, and the data have {n}. Add more, or lower k.</source>
      <translation>k = {k} 需要同样多的有标签点，而目前只有 {n} 个。请添加点或减小 k。</translation>
    </message>
    <message>
      <source>The rows that the Label view chose are no fair sample, so there is no score. Check some rows at random there.</source>
      <translation>“标签”视图挑选的行不是公平的样本，因此不给出得分。请在该视图中随机抽查一些行。</translation>
    </message>
    <message>
      <source>Cross-validated accuracy: {value:.1%}</source>
      <translation>交叉验证准确率：{value:.1%}</translation>
    </message>
    <message>
      <source>Always the commonest class: {value:.1%}</source>
      <translation>总是猜最常见的类别：{value:.1%}</translation>
    </message>
    <message>
      <source>Balanced accuracy: {value:.1%}</source>
      <translation>平衡准确率：{value:.1%}</translation>
    </message>
    <message>
      <source>It finds {share:.0%} of the {n:,} rows of “{name}”.</source>
      <translation>“{name}”的 {n:,} 行中找出了 {share:.0%}。</translation>
    </message>
    <message>
      <source>No row has a label yet. Answer a question first.</source>
      <translation>还没有任何行有标签。请先回答一个问题。</translation>
    </message>
    <message>
      <source>Left out, as they add up to the target: {names}.</source>
      <translation>这些列相加即为目标，已排除：{names}。</translation>
    </message>
    <message>
      <source>“{name}” is left out: it is filled in for one class only.</source>
      <translation>已排除“{name}”：只有一个类别填写了它。</translation>
    </message>
    <message>
      <source>“{name}” is left out: it repeats the target.</source>
      <translation>已排除“{name}”：它与目标重复。</translation>
    </message>
    <message>
      <source>Span {span:g}</source>
      <translation>跨度 {span:g}</translation>
    </message>
    <message>
      <source>R² on the {n:,} rows that have “{name}”: {value:z.2f}</source>
      <translation>在有“{name}”的 {n:,} 行上的 R²：{value:z.2f}</translation>
    </message>
    <message>
      <source>Regression needs a column of numbers to predict. Choose one as the target.</source>
      <translation>回归需要一个待预测的数值列。请选择一列作为目标。</translation>
    </message>
    <message>
      <source>Actual {name}</source>
      <translation>{name} 的实际值</translation>
    </message>
    <message>
      <source>Regression needs at least two points with a value of “{name}”. Add more.</source>
      <translation>回归至少需要两个带有“{name}”值的点。请添加更多点。</translation>
    </message>
    <message>
      <source>k = {k} needs more than that many points with a value of “{name}”, and there are {n}. Add more, or lower k.</source>
      <translation>k = {k} 时，带有“{name}”值的点须多于 k 个，而目前只有 {n} 个。请添加点或减小 k。</translation>
    </message>
    <message>
      <source>Cross-validated R²: {value:z.2f}</source>
      <translation>交叉验证 R²：{value:z.2f}</translation>
    </message>
    <message>
      <source>Typical error (RMSE): {value}</source>
      <translation>典型误差（RMSE）：{value}</translation>
    </message>
    <message>
      <source>Always the mean: {value}</source>
      <translation>总是猜平均值：{value}</translation>
    </message>
    <message>
      <source>Nothing is left to predict “{name}” from. Make another column a feature.</source>
      <translation>没有可用于预测“{name}”的特征。请将另一列设为特征。</translation>
    </message>
    <message>
      <source>Predicted {name}</source>
      <translation>{name} 的预测值</translation>
    </message>
    <message>
      <source>“{line}” is no centre. Give a point's name, or a number for each of these: {names}.</source>
      <translation>“{line}”不是中心。请给出某个点的名称，或为以下各项各给一个数：{names}。</translation>
    </message>
    <message>
      <source>Type at least one centre.</source>
      <translation>请至少输入一个中心。</translation>
    </message>
    <message>
      <source>This row lacks a value, so no distance to it can be measured.</source>
      <translation>这一行有缺失值，因此无法计算到它的距离。</translation>
    </message>
    <message>
      <source>There is no other row.</source>
      <translation>没有其他行。</translation>
    </message>
    <message>
      <source>The data are a single column of text. Check that they are a table, and that the right separator is chosen.</source>
      <translation>数据只有一列文字。请确认这是一张表格，并且选对了分隔符。</translation>
    </message>
    <message>
      <source>No column is a feature. Give at least one column that role.</source>
      <translation>没有特征列。请至少将一列的角色设为特征。</translation>
    </message>
    <message>
      <source>There are no points yet. Paint some, or open a table.</source>
      <translation>还没有点。请绘制一些点，或打开表格。</translation>
    </message>
    <message>
      <source>The distance on the globe needs just two features, named latitude and longitude, and the automatic preparation. Choose another distance.</source>
      <translation>球面距离要求恰好有名为纬度和经度的两个特征，并使用自动预处理。请选择其他距离。</translation>
    </message>
    <message>
      <source>Every row lacks a value. Fill the missing values, or use fewer columns.</source>
      <translation>每一行都有缺失值。请填补缺失值，或少用几列。</translation>
    </message>
    <message>
      <source>Cross-validated R² {how}: {value:z.2f}</source>
      <translation>交叉验证 R²（{how}）：{value:z.2f}</translation>
    </message>
    <message>
      <source>Learned, {metric}</source>
      <translation>已学习，{metric}</translation>
    </message>
    <message>
      <source>Scored on a sample of {n:,} rows, to within ±{margin:.3f}.</source>
      <translation>基于 {n:,} 行样本评分，误差在 ±{margin:.3f} 以内。</translation>
    </message>
    <message>
      <source>k = {k}, distance: {metric}, weights: {weights}</source>
      <translation>k = {k}，距离：{metric}，权重：{weights}</translation>
    </message>
    <message>
      <source>if each stretch is also left out of tuning</source>
      <translation>各时段也不参与调优</translation>
    </message>
    <message>
      <source>in unbroken stretches of the file</source>
      <translation>按文件中的连续段</translation>
    </message>
    <message>
      <source>Cross-validated accuracy {how}: {value:.1%}</source>
      <translation>交叉验证准确率（{how}）：{value:.1%}</translation>
    </message>
    <message>
      <source>Learned</source>
      <translation>已学习</translation>
    </message>
    <message>
      <source>Target: {name}.</source>
      <translation>目标：{name}。</translation>
    </message>
    <message>
      <source>Scored on a sample of {n:,} rows, to within ±{margin:.1%}.</source>
      <translation>基于 {n:,} 行样本评分，误差在 ±{margin:.1%} 以内。</translation>
    </message>
    <message>
      <source>{names} alone: a nearly perfect score. Is that known before “{target}” is?</source>
      <translation>仅凭 {names} 就几乎全对。在得知“{target}”之前能知道它吗？</translation>
    </message>
    <message>
      <source>without {names}</source>
      <translation>不含 {names}</translation>
    </message>
    <message>
      <source>Tuned: {choices}.</source>
      <translation>调优结果：{choices}。</translation>
    </message>
    <message>
      <source>Columns that matter most: {names}.</source>
      <translation>最重要的列：{names}。</translation>
    </message>
    <message>
      <source>Read as missing: {names}.</source>
      <translation>视为缺失：{names}。</translation>
    </message>
    <message>
      <source>Use it anyway</source>
      <translation>仍然使用</translation>
    </message>
    <message>
      <source>No, leave it out</source>
      <translation>不能，排除</translation>
    </message>
    <message>
      <source>Learning a distance did not help, so the plain one is used.</source>
      <translation>学习距离没有帮助，因此使用普通距离。</translation>
    </message>
    <message>
      <source>Rows that are copies of another, and count once: {n:,}.</source>
      <translation>与其他行完全相同、只计一次的行：{n:,}。</translation>
    </message>
    <message>
      <source>Yes, keep it</source>
      <translation>能，保留</translation>
    </message>
    <message>
      <source>PC{number} ({share:.0%} of the variance)</source>
      <translation>主成分 {number}（方差占比 {share:.0%}）</translation>
    </message>
    <message>
      <source>Only a view: the model uses every feature</source>
      <translation>仅为视图：模型使用全部特征</translation>
    </message>
    <message>
      <source>Map of neighbours</source>
      <translation>近邻映射图</translation>
    </message>
    <message>
      <source>Unfinished map</source>
      <translation>未完成的映射图</translation>
    </message>
    <message>
      <source>PSNR {psnr:.1f} dB</source>
      <translation>峰值信噪比 {psnr:.1f} dB</translation>
    </message>
    <message>
      <source>No colour was changed</source>
      <translation>颜色没有任何改变</translation>
    </message>
    <message>
      <source>PC{number}</source>
      <translation>PC{number}</translation>
    </message>
    <message>
      <source>Complex data not supported. Give {name} as real numbers.</source>
      <translation>不支持复数。{name} 须为实数。</translation>
    </message>
    <message>
      <source>{name} must be rows by columns, but its shape is {shape}. Reshape your data: one column is X.reshape(-1, 1).</source>
      <translation>{name} 须为行列二维数组，但其形状为 {shape}。请调整形状，单列数据可用 X.reshape(-1, 1)。</translation>
    </message>
    <message>
      <source>{name} is empty: it has 0 {what} (shape={shape}) while a minimum of 1 is required.</source>
      <translation>{name} 为空：它有 0 个 {what}（shape={shape}），至少需要 1 个。</translation>
    </message>
    <message>
      <source>{name} is sparse. Convert it with .toarray() first.</source>
      <translation>{name} 是稀疏矩阵。请先用 .toarray() 转换。</translation>
    </message>
    <message>
      <source>{name} must have one weight for each row ({count}), but its shape is {shape}.</source>
      <translation>{name} 必须为每一行（共 {count} 行）给出一个权重，但它的形状是 {shape}。</translation>
    </message>
    <message>
      <source>{name} has a missing weight. Fill it in, or give 0 to leave its row out.</source>
      <translation>{name} 中有权重缺失。请补上，或填 0 以排除该行。</translation>
    </message>
    <message>
      <source>{name} has a negative weight. Give 0 to leave its row out.</source>
      <translation>{name} 中有负的权重。如要排除该行，请填 0。</translation>
    </message>
    <message>
      <source>Every weight in {name} is zero. Give at least one row a positive weight.</source>
      <translation>{name} 中的权重全为零。请至少给一行正的权重。</translation>
    </message>
    <message>
      <source>{name} contains NaN. Leave those rows out, or fill the missing values.</source>
      <translation>{name} 含有 NaN。请排除这些行，或填补缺失值。</translation>
    </message>
    <message>
      <source>{name} contains infinity or a value beyond ±{limit:g}. Remove or rescale it.</source>
      <translation>{name} 含有无穷大或超出 ±{limit:g} 的值。请将其删除或缩放。</translation>
    </message>
    <message>
      <source>{name} must hold only numbers, in rows of one length: {reason}</source>
      <translation>{name} 只能包含数值，且各行须等长：{reason}</translation>
    </message>
    <message>
      <source>Silhouette</source>
      <translation>轮廓系数</translation>
    </message>
    <message>
      <source>log scale</source>
      <translation>对数刻度</translation>
    </message>
    <message>
      <source>{name}: mean {mean}, middle half from {low} to {high}</source>
      <translation>{name}：均值 {mean}，居中一半从 {low} 到 {high}</translation>
    </message>
    <message>
      <source>{name}: {value}</source>
      <translation>{name}：{value}</translation>
    </message>
    <message>
      <source>{name} = {value}</source>
      <translation>{name} = {value}</translation>
    </message>
    <message>
      <source>{first}, {second}</source>
      <translation>{first}，{second}</translation>
    </message>
    <message>
      <source>Final assignment</source>
      <translation>最终分配</translation>
    </message>
    <message>
      <source>Every point joins its nearest centre.</source>
      <translation>所有点都归入最近的中心。</translation>
    </message>
    <message>
      <source>Lloyd</source>
      <translation>Lloyd</translation>
    </message>
    <message>
      <source>Lloyd, every distance</source>
      <translation>Lloyd（计算全部距离）</translation>
    </message>
    <message>
      <source>Elkan</source>
      <translation>Elkan</translation>
    </message>
    <message>
      <source>Mini-batch</source>
      <translation>小批量</translation>
    </message>
    <message>
      <source>Medoids</source>
      <translation>代表点（k-medoids）</translation>
    </message>
    <message>
      <source>Unknown algorithm {name!r}. Choose from: {choices}.</source>
      <translation>未知的算法 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>Unknown start {name!r}. Give an array of centres, or choose from: {choices}.</source>
      <translation>未知的初始化方法 {name!r}。请提供聚类中心数组，或从中选择：{choices}。</translation>
    </message>
    <message>
      <source>Negative p has no centre to move to. Use medoids, or a positive p.</source>
      <translation>p 为负时无法确定聚类中心。请改用代表点算法，或取正的 p。</translation>
    </message>
    <message>
      <source>Mini-batch needs a mean. Use Euclidean or cosine, or another algorithm.</source>
      <translation>小批量算法需要均值。请使用欧氏距离或余弦距离，或改用其他算法。</translation>
    </message>
    <message>
      <source>Elkan's bounds do not hold for this metric. Use Lloyd.</source>
      <translation>Elkan 的界对这种距离不成立。请使用 Lloyd。</translation>
    </message>
    <message>
      <source>Batch {round}</source>
      <translation>第 {round} 批</translation>
    </message>
    <message>
      <source>The centres move toward a random batch of size {n:,}.</source>
      <translation>各中心向随机抽取的一批 {n:,} 个点移动。</translation>
    </message>
    <message>
      <source>Elkan keeps a bound for each row and cluster: {count:,} here, over the limit of {limit:,}. Use Lloyd (algorithm="auto"), which finds the same clusters.</source>
      <translation>Elkan 算法要为每一行与每个簇保存一个界，此处共 {count:,} 个，超过了上限 {limit:,}。请改用 Lloyd（algorithm="auto"），得到的簇相同。</translation>
    </message>
    <message>
      <source>Run {n} of {count}</source>
      <translation>第 {n} 次运行，共 {count} 次</translation>
    </message>
    <message>
      <source>Run {n} has the least objective, and is kept.</source>
      <translation>第 {n} 次运行的目标函数值最小，予以保留。</translation>
    </message>
    <message>
      <source>{reason} Refinement lowered the objective by {x}%.</source>
      <translation>{reason}精调使目标函数值降低了 {x}%。</translation>
    </message>
    <message>
      <source>{reason} Refinement found nothing better.</source>
      <translation>{reason}精调未找到更好的结果。</translation>
    </message>
    <message>
      <source>There is no run {run}. Use 0 to {last}.</source>
      <translation>没有编号为 {run} 的运行。请使用 0 到 {last}。</translation>
    </message>
    <message>
      <source>k = {k} is over the limit of {limit}. Lower k.</source>
      <translation>k = {k} 超过了上限 {limit}。请减小 k。</translation>
    </message>
    <message>
      <source>tol must be 0 or a positive number, not {value!r}.</source>
      <translation>tol 须为 0 或正数，不能是 {value!r}。</translation>
    </message>
    <message>
      <source>refine must be True or False, not {value!r}.</source>
      <translation>refine 须为 True 或 False，不能是 {value!r}。</translation>
    </message>
    <message>
      <source>init has the shape {given}, but it needs {shape}: a row for each cluster and a column for each feature.</source>
      <translation>init 的形状为 {given}，但应为 {shape}：每个簇一行，每个特征一列。</translation>
    </message>
    <message>
      <source>Plain k-means ends</source>
      <translation>普通 k 均值结束</translation>
    </message>
    <message>
      <source>Round {round}, move</source>
      <translation>第 {round} 轮：移动</translation>
    </message>
    <message>
      <source>The centres move. One with no points takes the point farthest from its centre.</source>
      <translation>各中心移动。空簇的中心移到离所属中心最远的点上。</translation>
    </message>
    <message>
      <source>Bounds saved {saved:.0%} of the distances. Points that switched: {changed:,}.</source>
      <translation>上下界省去了 {saved:.0%} 的距离计算。{changed:,} 个点换了簇。</translation>
    </message>
    <message>
      <source>Round {round}, assign</source>
      <translation>第 {round} 轮：分配</translation>
    </message>
    <message>
      <source>Each point joins its nearest centre. Points that switched: {changed:,}.</source>
      <translation>每个点归入最近的中心。{changed:,} 个点换了簇。</translation>
    </message>
    <message>
      <source>Each point joins its nearest centre.</source>
      <translation>每个点归入最近的中心。</translation>
    </message>
    <message>
      <source>Empty cluster</source>
      <translation>空簇</translation>
    </message>
    <message>
      <source>A centre with no points takes the point that is farthest from its centre.</source>
      <translation>空簇的中心移到离所属中心最远的点上。</translation>
    </message>
    <message>
      <source>Each centre is one of the points, and each point joins its nearest centre.</source>
      <translation>每个中心都是一个样本点，每个点归入最近的中心。</translation>
    </message>
    <message>
      <source>A centre swaps with a point that lowers the total distance.</source>
      <translation>一个中心与能降低总距离的点交换。</translation>
    </message>
    <message>
      <source>Swaps found on a sample lower the total distance of all the points.</source>
      <translation>在抽样上找到的交换降低了全部点的总距离。</translation>
    </message>
    <message>
      <source>Round {round}, swap</source>
      <translation>第 {round} 轮：交换</translation>
    </message>
    <message>
      <source>Stopped: no point changed cluster.</source>
      <translation>已停止：没有点再换簇。</translation>
    </message>
    <message>
      <source>Stopped: no swap lowers the total distance.</source>
      <translation>已停止：任何交换都不能再降低总距离。</translation>
    </message>
    <message>
      <source>Stopped: the round limit was reached.</source>
      <translation>已停止：达到轮数上限。</translation>
    </message>
    <message>
      <source>Stopped: the batch limit was reached.</source>
      <translation>已停止：达到批数上限。</translation>
    </message>
    <message>
      <source>Stopped: the last round brought too little improvement.</source>
      <translation>已停止：上一轮的改进太小。</translation>
    </message>
    <message>
      <source>Stopped: the centres came back to where they had been.</source>
      <translation>已停止：中心回到了先前的位置。</translation>
    </message>
    <message>
      <source>k = {k} is more than the number of distinct rows, {count}. Lower k or add points.</source>
      <translation>k = {k} 大于互不相同的行数 {count}。请减小 k 或添加点。</translation>
    </message>
    <message>
      <source>k = {k} is more than the number of distinct rows that carry weight, {count}. Lower k or give more rows a weight.</source>
      <translation>k = {k} 大于带权重的不同行的数目 {count}。请减小 k，或给更多的行设置权重。</translation>
    </message>
    <message>
      <source>k = {k} is more than the number of distinct directions, {count}. Lower k, add points or choose another metric.</source>
      <translation>k = {k} 大于互不相同的方向数 {count}。请减小 k、添加点或改用其他距离度量。</translation>
    </message>
    <message>
      <source>A centre moves to where it helps more. The objective falls by {x}%.</source>
      <translation>一个中心移到更有用的位置。目标函数值下降 {x}%。</translation>
    </message>
    <message>
      <source>Borders shift between clusters. The objective falls by {x}%.</source>
      <translation>簇间的边界移动。目标函数值下降 {x}%。</translation>
    </message>
    <message>
      <source>Refine</source>
      <translation>精调</translation>
    </message>
    <message>
      <source>The first centre is a point picked at random.</source>
      <translation>随机选取一个点作为第一个中心。</translation>
    </message>
    <message>
      <source>A point is picked at random as a centre.</source>
      <translation>随机选取一个点作为中心。</translation>
    </message>
    <message>
      <source>Centres that still own a point: {n} of {k}.</source>
      <translation>{k} 个中心里，仍拥有点的有 {n} 个。</translation>
    </message>
    <message>
      <source>Pick {n} of {k}</source>
      <translation>选取第 {n} 个，共 {k} 个</translation>
    </message>
    <message>
      <source>Each point pulls its winning centre closer and pushes the rival away.</source>
      <translation>每个点将获胜的中心拉近，将次胜者推开。</translation>
    </message>
    <message>
      <source>Competition, pass {n}</source>
      <translation>竞争：第 {n} 遍</translation>
    </message>
    <message>
      <source>No centre was driven out: each still owns a point.</source>
      <translation>没有中心被逐出：每个中心都仍拥有点。</translation>
    </message>
    <message>
      <source>Greedy k-means++</source>
      <translation>贪心 k-means++</translation>
    </message>
    <message>
      <source>A few points are drawn, far ones more likely, and the most useful one is kept.</source>
      <translation>抽取几个点，越远越容易抽中，保留其中最有用的一个。</translation>
    </message>
    <message>
      <source>k-means++</source>
      <translation>k-means++</translation>
    </message>
    <message>
      <source>A point is drawn: the farther from every centre, the more likely.</source>
      <translation>抽取一个点：离所有中心越远，越容易抽中。</translation>
    </message>
    <message>
      <source>Random points</source>
      <translation>随机样本点</translation>
    </message>
    <message>
      <source>Anywhere</source>
      <translation>任意位置</translation>
    </message>
    <message>
      <source>A centre lands anywhere in the data's range.</source>
      <translation>中心随机落在数据范围内的任意位置。</translation>
    </message>
    <message>
      <source>Farthest point</source>
      <translation>最远点</translation>
    </message>
    <message>
      <source>The point farthest from every centre becomes the next one.</source>
      <translation>离所有中心最远的点成为下一个中心。</translation>
    </message>
    <message>
      <source>Rival penalised (RPCL)</source>
      <translation>次胜者受罚（RPCL）</translation>
    </message>
    <message>
      <source>Classic RPCL (1993)</source>
      <translation>经典 RPCL（1993）</translation>
    </message>
    <message>
      <source>The run starts from the given centres.</source>
      <translation>从给定的中心开始运行。</translation>
    </message>
    <message>
      <source>All the starting centres are placed.</source>
      <translation>初始中心已全部放置。</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>初始化</translation>
    </message>
    <message>
      <source>The labels have the shape {shape}, but X has {rows} rows. Give one for each row.</source>
      <translation>标签的形状为 {shape}，但 X 有 {rows} 行。请为每行提供一个标签。</translation>
    </message>
    <message>
      <source>The labels contain NaN. Leave those rows out.</source>
      <translation>标签含有 NaN。请排除这些行。</translation>
    </message>
    <message>
      <source>The silhouette is undefined for one cluster. Give at least two.</source>
      <translation>只有一个簇时轮廓系数没有定义。请至少提供两个簇。</translation>
    </message>
    <message>
      <source>The labels are of mixed kinds. Give all numbers or all text.</source>
      <translation>标签的类型不一致。请全部使用数值或全部使用文本。</translation>
    </message>
    <message>
      <source>The groups are separate, with few rows between them.</source>
      <translation>各组彼此分开，组与组之间的行很少。</translation>
    </message>
    <message>
      <source>The groups are only partly separate, so rows near a border could go either way.</source>
      <translation>各组只是部分分开，靠近边界的行归入哪一边都有可能。</translation>
    </message>
    <message>
      <source>The groups run into each other, so they are segments rather than natural clusters.</source>
      <translation>各组连成一片，因此它们是人为的分段，而不是天然的簇。</translation>
    </message>
    <message>
      <source>With nearly every row in one group, there is nothing to compare.</source>
      <translation>几乎所有行都在同一组，无从比较。</translation>
    </message>
    <message>
      <source>When the rows are resampled, {n} of the {k} groups can be relied on to come back.</source>
      <translation>对行重新抽样后，{k} 个组中有 {n} 个能稳定重现。</translation>
    </message>
    <message>
      <source>More than {n} groups are not tested.</source>
      <translation>超过 {n} 个组时不作检验。</translation>
    </message>
    <message>
      <source>Groups that come back when the rows are resampled: {n} of {k}. Too small to test: {rare}.</source>
      <translation>对行重新抽样后，{k} 个组中有 {n} 个会重现。另有 {rare} 个太小，无法检验。</translation>
    </message>
    <message>
      <source>They all come back when the rows are resampled.</source>
      <translation>对行重新抽样后，所有组都会重现。</translation>
    </message>
    <message>
      <source>None of them comes back reliably when the rows are resampled.</source>
      <translation>对行重新抽样后，没有一个组能稳定重现。</translation>
    </message>
    <message>
      <source>They all come back when the rows are resampled, except “{name}”.</source>
      <translation>对行重新抽样后，除“{name}”外，其余各组都会重现。</translation>
    </message>
    <message>
      <source>They all come back when the rows are resampled, except group {number}.</source>
      <translation>对行重新抽样后，除第 {number} 组外，其余各组都会重现。</translation>
    </message>
    <message>
      <source>The rows seem to form many small groups: the silhouette rises from {least:.3f} at k = {low} to {most:.3f} at k = {k}.</source>
      <translation>各行似乎形成许多小组：轮廓系数从 k = {low} 时的 {least:.3f} 升到 k = {k} 时的 {most:.3f}。</translation>
    </message>
    <message>
      <source>its groups are looser.</source>
      <translation>它的组更松散。</translation>
    </message>
    <message>
      <source>No clear clusters. No k in this range gives groups of several rows, so treat them as one.</source>
      <translation>没有明显的簇。此范围内没有哪个 k 能分出含多行的组，请把它们视为一组。</translation>
    </message>
    <message>
      <source>Trying each k…</source>
      <translation>正在逐个尝试 k…</translation>
    </message>
    <message>
      <source>The scores still rise at the largest k tried, so try larger ones too.</source>
      <translation>在尝试过的最大 k 处得分仍在上升，请再试更大的 k。</translation>
    </message>
    <message>
      <source>ks must list whole numbers of 1 or more, such as range(2, 11).</source>
      <translation>ks 须为一组正整数，例如 range(2, 11)。</translation>
    </message>
    <message>
      <source>k = {k} separates the rows best: it has the highest silhouette, {score:.2f}.</source>
      <translation>k = {k} 把各行分得最开：它的轮廓系数最高，为 {score:.2f}。</translation>
    </message>
    <message>
      <source>k = {k} has a silhouette of {score:.3f}. k = {top} reaches {higher:.3f}, but {flaw}</source>
      <translation>k = {k} 的轮廓系数为 {score:.3f}。k = {top} 达到 {higher:.3f}，但{flaw}</translation>
    </message>
    <message>
      <source>it leaves nearly all the rows in one group.</source>
      <translation>它把几乎所有行都留在同一组。</translation>
    </message>
    <message>
      <source>its groups hold only a row or two.</source>
      <translation>它的组只有一两行。</translation>
    </message>
    <message>
      <source>that is too small a gain for the extra groups.</source>
      <translation>这点提升不值得多分那么多组。</translation>
    </message>
    <message>
      <source>No clear clusters, and no k tested gives segments that all come back when the rows are resampled. k = {k} is the steadiest usable choice. Take it as a rough guide.</source>
      <translation>没有明显的簇，而且对行重新抽样后，检验过的 k 都不能让所有分段重现。k = {k} 是最稳定的可用选择，仅供粗略参考。</translation>
    </message>
    <message>
      <source>No clear clusters, but the rows can still be cut into segments. They are stable at k = {ks}.</source>
      <translation>没有明显的簇，但仍可以把各行划成几个分段。k = {ks} 时，这些分段是稳定的。</translation>
    </message>
    <message>
      <source>Of these, k = {k} has the highest silhouette.</source>
      <translation>其中 k = {k} 的轮廓系数最高。</translation>
    </message>
    <message>
      <source>Two segments tell little, and of the rest k = {k} has the highest silhouette.</source>
      <translation>只分两段说明不了什么，其余当中 k = {k} 的轮廓系数最高。</translation>
    </message>
    <message>
      <source>No clear clusters. A few far rows take the centres, and leave the rest as one group. Remove those rows, or put their columns on a log scale.</source>
      <translation>没有明显的簇。少数偏远的行占用了中心，其余的行都留在同一组。请删除这些行，或对相应的列使用对数刻度。</translation>
    </message>
    <message>
      <source>That makes {groups} large groups, and sets {share:g}% of the rows apart as outlying.</source>
      <translation>这样得到 {groups} 个大组，另有 {share:g}% 的行作为离群行单独分出。</translation>
    </message>
    <message>
      <source>If two are too few, finer segments are stable at k = {ks}.</source>
      <translation>如果两组太少，k = {ks} 时更细的分段也是稳定的。</translation>
    </message>
    <message>
      <source>It is the largest k tried, so there may be more.</source>
      <translation>这是尝试过的最大 k，实际的组可能更多。</translation>
    </message>
    <message>
      <source>“{name}” holds text, and a weight must be a number. Choose another role.</source>
      <translation>“{name}”是文本，而权重必须是数字。请选择其他角色。</translation>
    </message>
    <message>
      <source>Rows with no weight in “{name}”: {n:,}. Fill it in, or give 0 to leave a row out.</source>
      <translation>“{name}”中缺少权重的行数：{n:,}。请补全，或填 0 以排除该行。</translation>
    </message>
    <message>
      <source>The table has more than {limit:,} rows, which is the limit. Use a sample of them.</source>
      <translation>表格超过了 {limit:,} 行的上限。请抽样后再使用。</translation>
    </message>
    <message>
      <source>The table has more than {limit:,} columns, which is the limit. Use fewer columns.</source>
      <translation>表格超过了 {limit:,} 列的上限。请减少列数。</translation>
    </message>
    <message>
      <source>The table has more than {limit:,} cells, which is the limit. Use fewer rows or columns.</source>
      <translation>表格超过了 {limit:,} 个单元格的上限。请减少行数或列数。</translation>
    </message>
    <message>
      <source>“{name}” is blank in {n:,} of {rows:,} new rows.</source>
      <translation>{rows:,} 个新行中有 {n:,} 行的“{name}”为空。</translation>
    </message>
    <message>
      <source>“{name}” was fitted on {old}, and now holds {new}.</source>
      <translation>“{name}”拟合时的取值为 {old}，现在却是 {new}。</translation>
    </message>
    <message>
      <source>The other table needs exactly one column with each of these names: {names}. Add or rename them.</source>
      <translation>另一表格中，以下每个列名都须恰好对应一列：{names}。请添加或重命名这些列。</translation>
    </message>
    <message>
      <source>“{name}” was fitted in {old}, and is now in {new}.</source>
      <translation>“{name}”拟合时的单位是 {old}，现在却是 {new}。</translation>
    </message>
    <message>
      <source>“{name}” was fitted on numbers, and now holds “{cell}”.</source>
      <translation>“{name}”拟合时是数字，现在却含有“{cell}”。</translation>
    </message>
    <message>
      <source>“{name}” was fitted from {low:.9g} to {high:.9g}, and is now from {least:.9g} to {most:.9g}.</source>
      <translation>“{name}”拟合时从 {low:.9g} 到 {high:.9g}，现在却从 {least:.9g} 到 {most:.9g}。</translation>
    </message>
    <message>
      <source>RGB</source>
      <translation>RGB</translation>
    </message>
    <message>
      <source>CIELAB</source>
      <translation>CIELAB</translation>
    </message>
    <message>
      <source>a PDF document</source>
      <translation>PDF 文档</translation>
    </message>
    <message>
      <source>a picture</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>an SQLite database</source>
      <translation>SQLite 数据库</translation>
    </message>
    <message>
      <source>an HDF5 or MATLAB file</source>
      <translation>HDF5 或 MATLAB 文件</translation>
    </message>
    <message>
      <source>an Arrow or Feather file</source>
      <translation>Arrow 或 Feather 文件</translation>
    </message>
    <message>
      <source>an R data file</source>
      <translation>R 数据文件</translation>
    </message>
    <message>
      <source>a SAS file</source>
      <translation>SAS 文件</translation>
    </message>
    <message>
      <source>a Python pickle</source>
      <translation>Python pickle 文件</translation>
    </message>
    <message>
      <source>a tar, 7z, RAR or zstd archive</source>
      <translation>tar、7z、RAR 或 zstd 压缩包</translation>
    </message>
    <message>
      <source>a document</source>
      <translation>文档</translation>
    </message>
    <message>
      <source>in the sparse format of LIBSVM</source>
      <translation>LIBSVM 稀疏格式的文件</translation>
    </message>
    <message>
      <source>Rows that summarise the others are left out: {names}</source>
      <translation>汇总其他行的行已略去：{names}</translation>
    </message>
    <message>
      <source>Text tables</source>
      <translation>文本表格</translation>
    </message>
    <message>
      <source>Workbooks</source>
      <translation>工作簿</translation>
    </message>
    <message>
      <source>ARFF files</source>
      <translation>ARFF 文件</translation>
    </message>
    <message>
      <source>Parquet files</source>
      <translation>Parquet 文件</translation>
    </message>
    <message>
      <source>NumPy arrays</source>
      <translation>NumPy 数组</translation>
    </message>
    <message>
      <source>NumPy archives</source>
      <translation>NumPy 归档</translation>
    </message>
    <message>
      <source>JSON records</source>
      <translation>JSON 记录</translation>
    </message>
    <message>
      <source>SPSS files</source>
      <translation>SPSS 文件</translation>
    </message>
    <message>
      <source>Stata files</source>
      <translation>Stata 文件</translation>
    </message>
    <message>
      <source>There is no header, so the first row is data</source>
      <translation>没有表头，第一行按数据读取</translation>
    </message>
    <message>
      <source>There is no column named {name}. Choose from: {choices}.</source>
      <translation>没有名为 {name} 的列。可选：{choices}。</translation>
    </message>
    <message>
      <source>{name} is empty. Choose a table that has data.</source>
      <translation>{name} 为空。请选择含有数据的表格。</translation>
    </message>
    <message>
      <source>{name} is {kind}, which cannot be read as a table. Save the table as CSV.</source>
      <translation>{name} 是{kind}，无法作为表格读取。请将表格另存为 CSV。</translation>
    </message>
    <message>
      <source>Hidden columns are not used: {names}</source>
      <translation>不使用隐藏的列：{names}</translation>
    </message>
    <message>
      <source>Lines above the table are left out: {n}</source>
      <translation>已略去表格上方的 {n} 行</translation>
    </message>
    <message>
      <source>Repeated names are numbered: {names}</source>
      <translation>已为重复的列名编号：{names}</translation>
    </message>
    <message>
      <source>“{one}” and “{other}” count as two classes</source>
      <translation>“{one}”和“{other}”算作两个类别</translation>
    </message>
    <message>
      <source>Read it as names</source>
      <translation>改作列名读取</translation>
    </message>
    <message>
      <source>{note}, first “{cell}” in row {row}</source>
      <translation>{note}，首个是第 {row} 行的“{cell}”</translation>
    </message>
    <message>
      <source>“{name}” mixes units, which are not converted: {units}</source>
      <translation>“{name}”混用了不同单位，未作换算：{units}</translation>
    </message>
    <message>
      <source>“{name}” is read as text. Cells that are not numbers: {n}</source>
      <translation>“{name}”按文本读取。其中有 {n} 个非数值单元格</translation>
    </message>
    <message>
      <source>Cells of “{name}” that are not numbers count as missing: {n}</source>
      <translation>“{name}”中有 {n} 个非数值单元格按缺失值处理</translation>
    </message>
    <message>
      <source>Units are dropped from numbers such as {cell}</source>
      <translation>已去掉 {cell} 等数值的单位</translation>
    </message>
    <message>
      <source>Flags are dropped from numbers such as {cell}</source>
      <translation>{cell} 等数字中的标记已去除</translation>
    </message>
    <message>
      <source>“{name}” has limits such as {cell}. A value below a limit counts as half of it</source>
      <translation>“{name}”含有 {cell} 之类的限值。低于限值的数按限值的一半计</translation>
    </message>
    <message>
      <source>“{name}” mixes percentages and fractions, so 1% is read as 0.01</source>
      <translation>“{name}”混用了百分数和小数，因此 1% 读作 0.01</translation>
    </message>
    <message>
      <source>More columns that mix numbers and text: {n}</source>
      <translation>另有 {n} 列混有数值和文本</translation>
    </message>
    <message>
      <source>The file unpacks to more than {limit:,} MB, which is the limit for its size. Save the table as CSV.</source>
      <translation>文件解压后超过 {limit:,} MB，这是此大小文件的上限。请将表格另存为 CSV。</translation>
    </message>
    <message>
      <source>A sheet reaches row {rows:,} and column {columns:,}, but is nearly empty. That is past the limit for empty cells. Delete the cells that lie far from the table.</source>
      <translation>有一张工作表延伸到第 {rows:,} 行、第 {columns:,} 列，却几乎为空，空单元格数超过了上限。请删除远离表格的单元格。</translation>
    </message>
    <message>
      <source>{name} holds another packed file. Unpack it first.</source>
      <translation>{name} 里还是一个压缩文件。请先解压。</translation>
    </message>
    <message>
      <source>{name} has a password. Unpack it first.</source>
      <translation>{name} 有密码。请先解压。</translation>
    </message>
    <message>
      <source>Tab</source>
      <translation>制表符</translation>
    </message>
    <message>
      <source>Semicolon</source>
      <translation>分号</translation>
    </message>
    <message>
      <source>Comma</source>
      <translation>逗号</translation>
    </message>
    <message>
      <source>Vertical bar</source>
      <translation>竖线</translation>
    </message>
    <message>
      <source>Spaces</source>
      <translation>空格</translation>
    </message>
    <message>
      <source>This is JSON, XML or a web page, not a table. Save it as CSV.</source>
      <translation>这是 JSON、XML 或网页，不是表格。请另存为 CSV。</translation>
    </message>
    <message>
      <source>Rows whose doubled tabs are read as one: {n}, first on line {line}</source>
      <translation>有 {n} 行的连续制表符按一个处理，首次出现在第 {line} 行</translation>
    </message>
    <message>
      <source>Each row was in one cell, and is split into columns</source>
      <translation>每行原本在一个单元格中，现已拆分为多列</translation>
    </message>
    <message>
      <source>{text!r} cannot separate cells. Try a comma.</source>
      <translation>{text!r} 不能用作分隔符。请尝试逗号。</translation>
    </message>
    <message>
      <source>The array's shape is {shape}, but a table is rows by columns. Reshape it.</source>
      <translation>数组的形状为 {shape}，但表格须为行列二维。请调整形状。</translation>
    </message>
    <message>
      <source>The array holds {kind}, which cannot be read. Save it as real numbers or text.</source>
      <translation>数组的类型为 {kind}，无法读取。请保存为实数或文本。</translation>
    </message>
    <message>
      <source>Arrays left out: {names}</source>
      <translation>已略去的数组：{names}</translation>
    </message>
    <message>
      <source>This JSON is not a list of records, each with a value for every column. Save it as CSV.</source>
      <translation>此 JSON 不是记录列表（每条记录含各列的值）。请另存为 CSV。</translation>
    </message>
    <message>
      <source>JSON is read up to {limit:,} MB. Save the table as CSV or Parquet.</source>
      <translation>JSON 最多读取 {limit:,} MB。请将表格另存为 CSV 或 Parquet。</translation>
    </message>
    <message>
      <source>Line {line} is not valid JSON. Correct it.</source>
      <translation>第 {line} 行不是有效的 JSON。请更正。</translation>
    </message>
    <message>
      <source>{name} is not a table that Nearfield can read. Save it as CSV or as a workbook.</source>
      <translation>{name} 不是 Nearfield 能读取的表格。请另存为 CSV 或工作簿。</translation>
    </message>
    <message>
      <source>A line is longer than {limit:,} characters, which is the limit. Use fewer columns.</source>
      <translation>有一行超过了 {limit:,} 个字符的上限。请减少列数。</translation>
    </message>
    <message>
      <source>Unknown encoding {name!r}. Try 'utf-8'.</source>
      <translation>未知的编码 {name!r}。请尝试 'utf-8'。</translation>
    </message>
    <message>
      <source>The encoding {name} is a guess</source>
      <translation>编码 {name} 是推测得出的</translation>
    </message>
    <message>
      <source>Line {line} is not text in this encoding. Choose another encoding, or save the file as UTF-8.</source>
      <translation>第 {line} 行无法按此编码读取。请选择其他编码，或将文件另存为 UTF-8。</translation>
    </message>
    <message>
      <source>Line {line} opens a quote that does not close at the end of a cell. Close it or remove it.</source>
      <translation>第 {line} 行的引号没有在单元格末尾闭合。请补全或删除该引号。</translation>
    </message>
    <message>
      <source>Line {line} has {count} cells, but the table's width is {width}. Put quotes around any cell that holds the separator, or choose another separator.</source>
      <translation>第 {line} 行有 {count} 个单元格，但表格有 {width} 列。请给含分隔符的单元格加上引号，或选择其他分隔符。</translation>
    </message>
    <message>
      <source>{name} is not {encoding} text. Choose its encoding, or save it as UTF-8.</source>
      <translation>{name} 不是 {encoding} 文本。请选择它的编码，或另存为 UTF-8。</translation>
    </message>
    <message>
      <source>Line {line} is not valid ARFF, or does not fit the attributes. Correct it.</source>
      <translation>第 {line} 行不是有效的 ARFF，或与属性定义不符。请更正。</translation>
    </message>
    <message>
      <source>These sheets are stacked: {names}</source>
      <translation>已上下合并这些工作表：{names}</translation>
    </message>
    <message>
      <source>Hidden rows are read too: {n}, first row {row}</source>
      <translation>隐藏的行也已读入：{n} 行，首先是第 {row} 行</translation>
    </message>
    <message>
      <source>The workbook has a password. Save a copy without one.</source>
      <translation>工作簿设有密码。请另存一份不带密码的副本。</translation>
    </message>
    <message>
      <source>Stack the sheets with this header</source>
      <translation>合并表头相同的工作表</translation>
    </message>
    <message>
      <source>There are no rows of data to read. Choose a table that has some.</source>
      <translation>没有可读取的数据行。请选择含有数据的表格。</translation>
    </message>
    <message>
      <source>There is no sheet {name!r}. Choose from: {choices}.</source>
      <translation>没有工作表 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>“{name}” is read, and not {others}</source>
      <translation>读取的是“{name}”，未读取 {others}</translation>
    </message>
    <message>
      <source>{name} is damaged, or is not the kind of file that its name says. Save it again from the program that made it.</source>
      <translation>{name} 已损坏，或其类型与扩展名不符。请用生成它的程序重新保存。</translation>
    </message>
    <message>
      <source>Keep those rows</source>
      <translation>保留这些行</translation>
    </message>
    <message>
      <source>{text!r} is not a decimal mark. Use '.' or ','.</source>
      <translation>{text!r} 不是小数点符号。请使用 '.' 或 ','。</translation>
    </message>
    <message>
      <source>header must be True or False. Use skip_lines to say where it is.</source>
      <translation>header 须为 True 或 False。请用 skip_lines 指定表头的位置。</translation>
    </message>
    <message>
      <source>skip_lines must be a whole number, 0 or more.</source>
      <translation>skip_lines 须为非负整数。</translation>
    </message>
    <message>
      <source>The numbers in the first row are taken for names</source>
      <translation>第一行的数字被视为列名</translation>
    </message>
    <message>
      <source>The header has no name for the first column</source>
      <translation>表头缺少第一列的列名</translation>
    </message>
    <message>
      <source>A row under the header is left out: {cells}</source>
      <translation>已略去表头下方的一行：{cells}</translation>
    </message>
    <message>
      <source>Read them as data</source>
      <translation>改作数据读取</translation>
    </message>
    <message>
      <source>Short rows, whose last cells count as missing: {n}, first on line {line}</source>
      <translation>有 {n} 行长度不足，末尾单元格按缺失值处理，首次出现在第 {line} 行</translation>
    </message>
    <message>
      <source>Notes under the table are left out: {n}</source>
      <translation>已略去表格下方的 {n} 行注释</translation>
    </message>
    <message>
      <source>Blank rows are left out: {n}</source>
      <translation>已略去 {n} 个空行</translation>
    </message>
    <message>
      <source>Repeats of the header are left out: {n}</source>
      <translation>已略去 {n} 行重复的表头</translation>
    </message>
    <message>
      <source>Read {cell} as {value}</source>
      <translation>将 {cell} 读作 {value}</translation>
    </message>
    <message>
      <source>The point in {cell} is taken for a decimal mark</source>
      <translation>{cell} 中的点被视为小数点</translation>
    </message>
    <message>
      <source>The comma in {cell} is taken for a decimal mark</source>
      <translation>{cell} 中的逗号视为小数点</translation>
    </message>
    <message>
      <source>The point in {cell} is taken for a thousands mark</source>
      <translation>{cell} 中的点被视为千位分隔符</translation>
    </message>
    <message>
      <source>The comma in {cell} is taken for a thousands mark</source>
      <translation>{cell} 中的逗号视为千位分隔符</translation>
    </message>
    <message>
      <source>Read {cell} as a fraction</source>
      <translation>将 {cell} 读作小数</translation>
    </message>
    <message>
      <source>{name} is damaged, or is not a PNG, JPEG, WebP, BMP or TIFF picture. Save it as one of those.</source>
      <translation>{name} 已损坏，或者不是 PNG、JPEG、WebP、BMP 或 TIFF 图片。请把它另存为其中一种格式。</translation>
    </message>
    <message>
      <source>{name} has more than {limit} megapixels, which is the limit. Make it smaller.</source>
      <translation>{name} 超过了 {limit} 百万像素的上限。请先把它缩小。</translation>
    </message>
    <message>
      <source>Every pixel of this picture is transparent. Choose another.</source>
      <translation>这张图片的所有像素都是透明的。请另选一张。</translation>
    </message>
    <message>
      <source>The picture has more than {limit:,} different colours, which is the limit. Make it smaller.</source>
      <translation>图片中不同的颜色超过了 {limit:,} 种的上限。请先把它缩小。</translation>
    </message>
    <message>
      <source>Iris flowers</source>
      <translation>鸢尾花</translation>
    </message>
    <message>
      <source>Measured by Edgar Anderson and published by R. A. Fisher (1936).</source>
      <translation>由 Edgar Anderson 测量，R. A. Fisher 发表（1936）。</translation>
    </message>
    <message>
      <source>Wines</source>
      <translation>葡萄酒</translation>
    </message>
    <message>
      <source>By M. Forina and others, from the UCI Machine Learning Repository.</source>
      <translation>由 M. Forina 等人提供，来自 UCI 机器学习库。</translation>
    </message>
    <message>
      <source>Handwritten digits</source>
      <translation>手写数字</translation>
    </message>
    <message>
      <source>By E. Alpaydin and C. Kaynak (1998), from the UCI Machine Learning Repository.</source>
      <translation>由 E. Alpaydin 和 C. Kaynak 提供（1998），来自 UCI 机器学习库。</translation>
    </message>
    <message>
      <source>Blobs</source>
      <translation>团簇</translation>
    </message>
    <message>
      <source>Unequal blobs</source>
      <translation>大小不一的团簇</translation>
    </message>
    <message>
      <source>Stretched blobs</source>
      <translation>拉长的团簇</translation>
    </message>
    <message>
      <source>Moons</source>
      <translation>双月牙</translation>
    </message>
    <message>
      <source>Rings</source>
      <translation>同心圆环</translation>
    </message>
    <message>
      <source>Spirals</source>
      <translation>螺旋</translation>
    </message>
    <message>
      <source>XOR</source>
      <translation>异或</translation>
    </message>
    <message>
      <source>Uniform noise</source>
      <translation>均匀噪声</translation>
    </message>
    <message>
      <source>Noisy wave</source>
      <translation>含噪波形</translation>
    </message>
    <message>
      <source>Give a size from 1, a noise from 0 to 1 and a seed from 0.</source>
      <translation>点数须至少为 1，噪声须在 0 到 1 之间，随机种子不能为负。</translation>
    </message>
    <message>
      <source>The columns differ in length. Give each one cell for every row.</source>
      <translation>各列长度不同。每列在每一行都须有一个单元格。</translation>
    </message>
    <message>
      <source>Give one role for each column ({count} in all). Choose from: {choices}.</source>
      <translation>请为每列指定一个角色（共 {count} 列）。可选：{choices}。</translation>
    </message>
    <message>
      <source>Only one column can be the label. Give the others another role.</source>
      <translation>只能有一列作为标签。请为其余列指定其他角色。</translation>
    </message>
    <message>
      <source>Only one column can be the weight. Give the others another role.</source>
      <translation>只能有一列作为权重。请为其余列指定其他角色。</translation>
    </message>
    <message>
      <source>random_state must be None, a whole number from 0, or a numpy generator, not {value!r}.</source>
      <translation>random_state 须为 None、非负整数或 numpy 随机数生成器，不能是 {value!r}。</translation>
    </message>
    <message>
      <source>{name} must be a whole number from 1 up, not {value!r}.</source>
      <translation>{name} 须为正整数，不能是 {value!r}。</translation>
    </message>
    <message>
      <source>X has {given} features, but {model} is expecting {expected} features as input. Give the columns that it was fitted on.</source>
      <translation>X 有 {given} 个特征，但 {model} 需要 {expected} 个。请提供拟合时所用的列。</translation>
    </message>
    <message>
      <source>X has the columns {given}, but the model was fitted on {expected}. Give those, in that order.</source>
      <translation>X 的列为 {given}，但模型是用 {expected} 拟合的。请按该顺序提供这些列。</translation>
    </message>
    <message>
      <source>input_features is not equal to feature_names_in_. Leave it out.</source>
      <translation>input_features 与 feature_names_in_ 不一致。请省略它。</translation>
    </message>
    <message>
      <source>input_features should have length equal to the number of features, {count}.</source>
      <translation>input_features 的长度应等于特征数 {count}。</translation>
    </message>
    <message>
      <source>Unknown output {name!r}. Use 'default', 'pandas' or 'polars'.</source>
      <translation>未知的输出形式 {name!r}。请使用 'default'、'pandas' 或 'polars'。</translation>
    </message>
    <message>
      <source>{model} has no parameter {name!r}. Choose from: {choices}.</source>
      <translation>{model} 没有参数 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>This {model} is not fitted yet. Call fit.</source>
      <translation>此 {model} 尚未拟合。请调用 fit。</translation>
    </message>
    <message>
      <source>The rule would need too many columns. Use fewer features or clusters.</source>
      <translation>规则所需的列太多。请减少特征或簇的数量。</translation>
    </message>
    <message>
      <source>Cells that look like formulas and gained an apostrophe: {n:,}.</source>
      <translation>已为 {n:,} 个形似公式的单元格加上单引号。</translation>
    </message>
    <message>
      <source>Rows: {n:,}.</source>
      <translation>共 {n:,} 行。</translation>
    </message>
    <message>
      <source>A report needs a result to explain. Choose a mode.</source>
      <translation>报告需要有结果可供解释。请选择一种模式。</translation>
    </message>
    <message>
      <source>A script needs a result to reproduce. Choose a mode.</source>
      <translation>脚本需要有可复现的结果。请选择一种模式。</translation>
    </message>
    <message>
      <source>It reads {name}.</source>
      <translation>脚本会读取 {name}。</translation>
    </message>
    <message>
      <source>Figures are drawn by the Nearfield app, and not by the library.</source>
      <translation>图形由 Nearfield 应用绘制，库本身不能绘制。</translation>
    </message>
    <message>
      <source>Rule in SQL</source>
      <translation>SQL 规则</translation>
    </message>
    <message>
      <source>Rule as a workbook of formulas</source>
      <translation>公式工作簿规则</translation>
    </message>
    <message>
      <source>Picture</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Animated GIF</source>
      <translation>GIF 动画</translation>
    </message>
    <message>
      <source>GIMP palette</source>
      <translation>GIMP 调色板</translation>
    </message>
    <message>
      <source>Cluster of each pixel</source>
      <translation>每个像素所属的簇</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>Slides</source>
      <translation>幻灯片</translation>
    </message>
    <message>
      <source>Python script</source>
      <translation>Python 脚本</translation>
    </message>
    <message>
      <source>Scene</source>
      <translation>场景</translation>
    </message>
    <message>
      <source>This cannot be exported as {name}. End the name with one of: {choices}.</source>
      <translation>无法导出为 {name}。请使用以下扩展名之一：{choices}。</translation>
    </message>
    <message>
      <source>Its data are in {name}, beside it.</source>
      <translation>其数据在同一文件夹的 {name} 中。</translation>
    </message>
    <message>
      <source>Figure</source>
      <translation>插图</translation>
    </message>
    <message>
      <source>It has no summary sheet.</source>
      <translation>其中没有摘要工作表。</translation>
    </message>
    <message>
      <source>A GIF has room for 256 colours, and transparency is one. Lower k.</source>
      <translation>GIF 最多容纳 256 种颜色，透明也算一种。请减小 k。</translation>
    </message>
    <message>
      <source>The other columns differ less, and are not shown.</source>
      <translation>其余各列差异较小，未予显示。</translation>
    </message>
    <message>
      <source>Made with Nearfield {version}</source>
      <translation>由 Nearfield {version} 生成</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>The results may well be wrong. Check the file.</source>
      <translation>结果很可能有误。请检查该文件。</translation>
    </message>
    <message>
      <source>Distance to the centre</source>
      <translation>到聚类中心的距离</translation>
    </message>
    <message>
      <source>Class probabilities</source>
      <translation>类别概率</translation>
    </message>
    <message>
      <source>Main reasons</source>
      <translation>主要原因</translation>
    </message>
    <message>
      <source>Nearest rows, with their answers</source>
      <translation>最近的行及其真实答案</translation>
    </message>
    <message>
      <source>A labelled row is predicted from the others, and there are only {n} of them. Choose a smaller k.</source>
      <translation>有标签的行要由其余行来预测，而这样的行只有 {n} 个。请减小 k。</translation>
    </message>
    <message>
      <source>The rows are the file's own. Make one row for each value of a column first.</source>
      <translation>当前就是文件原有的行。请先按某一列的每个值汇总成一行。</translation>
    </message>
    <message>
      <source>{name}: {old:,} fitted rows ({was:.0%}), {new:,} new ({now:.0%}).</source>
      <translation>{name}：拟合时 {old:,} 行（{was:.0%}），新数据 {new:,} 行（{now:.0%}）。</translation>
    </message>
    <message>
      <source>Every row of the other table lacks a value. Fill the missing values.</source>
      <translation>另一表格的每一行都有缺失值。请填补缺失值。</translation>
    </message>
    <message>
      <source>Shaped as the fitted rows were, {given:,} rows make {n:,}.</source>
      <translation>按拟合时的方式整理后，{given:,} 行变为 {n:,} 行。</translation>
    </message>
    <message>
      <source>Rows unlike any that were fitted, marked in “unusual”: {n:,}.</source>
      <translation>与拟合数据都不相似的行（已在“unusual”列标出）：{n:,}。</translation>
    </message>
    <message>
      <source>Run this in SQLite or DuckDB, on a table called data.</source>
      <translation>请在 SQLite 或 DuckDB 中对名为 data 的表运行。</translation>
    </message>
    <message>
      <source>Paste rows under the headings of the sheet “data”, in that order. Other headings give #N/A. For more rows, select the whole last row that has formulas, and copy it down.</source>
      <translation>请按相同的列顺序，把数据行粘贴到工作表“data”的表头下方。表头不同时会得到 #N/A。需要更多行时，请选中含公式的最后一整行并向下复制。</translation>
    </message>
    <message>
      <source>A rule needs the clusters of a table. Choose k-means.</source>
      <translation>规则需要表格的聚类结果。请选择 k-means。</translation>
    </message>
    <message>
      <source>It needs these columns: {names}.</source>
      <translation>需要以下各列：{names}。</translation>
    </message>
    <message>
      <source>A rule cannot read “{name}”, which holds cells such as {cell}. Give that column plain numbers, or let it only describe.</source>
      <translation>规则无法读取“{name}”，其中有 {cell} 这样的单元格。请把该列改为纯数字，或让它仅用于描述。</translation>
    </message>
    <message>
      <source>A row gets no cluster if “{name}” holds a cell such as {cell}.</source>
      <translation>若某行的“{name}”是 {cell} 这样的单元格，该行不会分到任何簇。</translation>
    </message>
    <message>
      <source>Keep “{name}” as text, or as whole numbers.</source>
      <translation>请把“{name}”保留为文本或整数。</translation>
    </message>
    <message>
      <source>A rule cannot be written for this distance. Choose another.</source>
      <translation>无法为这种距离写出规则。请选择其他距离。</translation>
    </message>
    <message>
      <source>It does not group rows. Give it one row for each {name}, made as follows.</source>
      <translation>规则不会汇总各行。每个 {name} 应占一行，各列算法如下。</translation>
    </message>
    <message>
      <source>{name}: {how} ({of}).</source>
      <translation>{name}：{how}（{of}）。</translation>
    </message>
    <message>
      <source>It labels every row, but was fitted on some.</source>
      <translation>规则会标注所有行，但拟合时只用了其中一部分。</translation>
    </message>
    <message>
      <source>A rule reads only dates such as 2024-03-31, and those of “{name}” are not. Let that column only describe.</source>
      <translation>规则只能读取 2024-03-31 这样的日期，而“{name}”不是这种写法。请让该列仅用于描述。</translation>
    </message>
    <message>
      <source>A script named {name} would import itself. Choose another name.</source>
      <translation>名为 {name} 的脚本会导入它自身。请另取名称。</translation>
    </message>
    <message>
      <source>A script would lose the labels of the rows that lack a value. Fill the missing values.</source>
      <translation>脚本会丢失含缺失值的行的标签。请填补缺失值。</translation>
    </message>
    <message>
      <source>CSV</source>
      <translation>CSV</translation>
    </message>
    <message>
      <source>Tab-separated text</source>
      <translation>制表符分隔的文本</translation>
    </message>
    <message>
      <source>Excel workbook</source>
      <translation>Excel 工作簿</translation>
    </message>
    <message>
      <source>Parquet</source>
      <translation>Parquet</translation>
    </message>
    <message>
      <source>NumPy archive</source>
      <translation>NumPy 归档</translation>
    </message>
    <message>
      <source>A table cannot be written as {name}. End the name with one of: {choices}.</source>
      <translation>无法将表格写为 {name}。请使用以下扩展名之一：{choices}。</translation>
    </message>
    <message>
      <source>The data came from {name}, so it is not overwritten. Choose a name such as {other}.</source>
      <translation>数据来自 {name}，因此不会覆盖它。请另取名称，例如 {other}。</translation>
    </message>
    <message>
      <source>A workbook holds {limit:,} rows, but the table has {rows:,}. Export CSV or Parquet.</source>
      <translation>工作簿最多容纳 {limit:,} 行，但表格有 {rows:,} 行。请导出为 CSV 或 Parquet。</translation>
    </message>
    <message>
      <source>A cell in row {row} is longer than the {limit:,} characters that a workbook holds. Export CSV or Parquet.</source>
      <translation>第 {row} 行有单元格超过了工作簿 {limit:,} 个字符的上限。请导出为 CSV 或 Parquet。</translation>
    </message>
    <message>
      <source>The system does not allow that name</source>
      <translation>系统不允许使用该名称</translation>
    </message>
    <message>
      <source>Permission denied</source>
      <translation>没有权限</translation>
    </message>
    <message>
      <source>It is a folder</source>
      <translation>它是文件夹</translation>
    </message>
    <message>
      <source>No space left on the disk</source>
      <translation>磁盘空间不足</translation>
    </message>
    <message>
      <source>It is a link that leads back to itself</source>
      <translation>它是一个指向自身的链接</translation>
    </message>
    <message>
      <source>The name is too long</source>
      <translation>名称过长</translation>
    </message>
    <message>
      <source>No such file or folder</source>
      <translation>文件或文件夹不存在</translation>
    </message>
    <message>
      <source>The disk is read-only</source>
      <translation>磁盘为只读</translation>
    </message>
    <message>
      <source>{name} could not be read: {reason}. Check the file, or choose another.</source>
      <translation>无法读取 {name}：{reason}。请检查该文件，或选择其他文件。</translation>
    </message>
    <message>
      <source>{name} is open in another program. Close it there, and try again.</source>
      <translation>{name} 已在另一个程序中打开。请先在那里关闭它，然后重试。</translation>
    </message>
    <message>
      <source>{name} is not a file. Choose a file.</source>
      <translation>{name} 不是文件。请选择一个文件。</translation>
    </message>
    <message>
      <source>{name} could not be written: {reason}. Nothing was changed. Choose another name or place.</source>
      <translation>无法写入 {name}：{reason}。未作任何更改。请另选名称或位置。</translation>
    </message>
    <message>
      <source>Gaussian blob</source>
      <translation>高斯团簇</translation>
    </message>
    <message>
      <source>Roundness</source>
      <translation>圆度</translation>
    </message>
    <message>
      <source>Ring</source>
      <translation>圆环</translation>
    </message>
    <message>
      <source>Noise</source>
      <translation>噪声</translation>
    </message>
    <message>
      <source>Straight line</source>
      <translation>直线</translation>
    </message>
    <message>
      <source>y has {given:,} labels for {rows:,} rows. Give None for a row without one.</source>
      <translation>y 有 {given:,} 个标签，而数据有 {rows:,} 行。没有标签的行请用 None。</translation>
    </message>
    <message>
      <source>{label!r} cannot be a label. Use a word or a number.</source>
      <translation>{label!r} 不能作为标签。请使用文字或数字。</translation>
    </message>
    <message>
      <source>There is no row {row!r}. Use 0 to {last}.</source>
      <translation>没有第 {row!r} 行。请使用 0 到 {last}。</translation>
    </message>
    <message>
      <source>Disputed labels</source>
      <translation>有争议的标签</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Cluster</source>
      <translation>簇</translation>
    </message>
    <message>
      <source>Predicted</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>From</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>To</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>置信度</translation>
    </message>
    <message>
      <source>Final label</source>
      <translation>最终标签</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>Probability of “{name}”</source>
      <translation>“{name}”的概率</translation>
    </message>
    <message>
      <source>Neighbours say</source>
      <translation>近邻的判断</translation>
    </message>
    <message>
      <source>{names} and {n:,} more</source>
      <translation>{names} 及另外 {n:,} 个</translation>
    </message>
    <message>
      <source>Haversine needs two columns, latitude and longitude, but the number of columns is {count}. Keep those two, or choose another metric.</source>
      <translation>半正矢距离需要纬度和经度两列，但现在有 {count} 列。请只保留这两列，或选择其他距离。</translation>
    </message>
    <message>
      <source>Euclidean</source>
      <translation>欧氏距离</translation>
    </message>
    <message>
      <source>The centre is the mean: it has the least sum of squared distances.</source>
      <translation>聚类中心是均值：它使距离平方和最小。</translation>
    </message>
    <message>
      <source>Each centre moves to the mean of its points.</source>
      <translation>每个中心移到簇内各点的均值处。</translation>
    </message>
    <message>
      <source>Sum of squared distances</source>
      <translation>距离平方和</translation>
    </message>
    <message>
      <source>Manhattan</source>
      <translation>曼哈顿距离</translation>
    </message>
    <message>
      <source>The centre is each column's median: it has the least sum of distances.</source>
      <translation>聚类中心是各列的中位数：它使距离之和最小。</translation>
    </message>
    <message>
      <source>Each centre moves to the median of its points.</source>
      <translation>每个中心移到簇内各点的中位数处。</translation>
    </message>
    <message>
      <source>Chebyshev</source>
      <translation>切比雪夫距离</translation>
    </message>
    <message>
      <source>The centre is each column's midrange: it is nearest to the farthest point.</source>
      <translation>聚类中心是各列取值范围的中点：它到最远点的距离最小。</translation>
    </message>
    <message>
      <source>Each centre moves to the middle of its points' range.</source>
      <translation>每个中心移到簇内各点取值范围的中点。</translation>
    </message>
    <message>
      <source>Largest distance</source>
      <translation>最大距离</translation>
    </message>
    <message>
      <source>Minkowski</source>
      <translation>闵可夫斯基距离</translation>
    </message>
    <message>
      <source>In each column, the centre is the value with the least sum of p-th powers.</source>
      <translation>聚类中心在每一列取使 p 次幂之和最小的值。</translation>
    </message>
    <message>
      <source>Each centre moves to where the sum of p-th powers is least.</source>
      <translation>每个中心移到 p 次幂之和最小的位置。</translation>
    </message>
    <message>
      <source>p-th root of the sum of p-th powers</source>
      <translation>p 次幂之和的 p 次方根</translation>
    </message>
    <message>
      <source>Cosine</source>
      <translation>余弦距离</translation>
    </message>
    <message>
      <source>The centre is the mean direction: only angles from the origin count.</source>
      <translation>聚类中心是平均方向：只看相对于原点的角度。</translation>
    </message>
    <message>
      <source>Each centre turns to the mean direction of its points.</source>
      <translation>每个中心转向簇内各点的平均方向。</translation>
    </message>
    <message>
      <source>Haversine</source>
      <translation>半正矢（球面）</translation>
    </message>
    <message>
      <source>The centre is the place on the globe above its points' mean position.</source>
      <translation>中心是球面上正对各点平均位置的地点。</translation>
    </message>
    <message>
      <source>Each centre moves to the middle of its points on the globe.</source>
      <translation>每个中心移到其各点在球面上的中间位置。</translation>
    </message>
    <message>
      <source>Sum of squared straight-line distances</source>
      <translation>直线距离的平方和</translation>
    </message>
    <message>
      <source>Unknown metric {name!r}. Choose from: {choices}.</source>
      <translation>未知的距离度量 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>p = {p!r} is not offered. Use 0.1 to 100, −100 to −0.1, or infinity.</source>
      <translation>不支持 p = {p!r}。请使用 0.1 到 100、−100 到 −0.1 或无穷大。</translation>
    </message>
    <message>
      <source>y must have the same columns and kind of labels as it had in fit.</source>
      <translation>y 的列和标签类型须与 fit 时相同。</translation>
    </message>
    <message>
      <source>Unknown ties {name!r}. Use 'nearest' or 'lowest'.</source>
      <translation>未知的 ties 取值 {name!r}。请使用 'nearest' 或 'lowest'。</translation>
    </message>
    <message>
      <source>Give one actual and one predicted class for each row.</source>
      <translation>请为每行提供一个真实类别和一个预测类别。</translation>
    </message>
    <message>
      <source>A confusion matrix holds at most {most} classes, not {count}. Choose another label.</source>
      <translation>混淆矩阵最多容纳 {most} 个类别，而此处有 {count} 个。请选择其他标签。</translation>
    </message>
    <message>
      <source>There is no training row {row!r} to leave out.</source>
      <translation>没有可留出的训练行 {row!r}。</translation>
    </message>
    <message>
      <source>The vote is tied, so the first of those classes wins.</source>
      <translation>票数相同，排在最前的类别获胜。</translation>
    </message>
    <message>
      <source>The vote is tied, so the class with the nearest member wins.</source>
      <translation>票数相同，拥有最近邻的类别获胜。</translation>
    </message>
    <message>
      <source>cv = {cv!r} is not offered. Use 2 or more folds, or "loo".</source>
      <translation>不支持 cv = {cv!r}。请使用至少 2 折，或 "loo"。</translation>
    </message>
    <message>
      <source>Cross-validation needs at least two rows. Add more.</source>
      <translation>交叉验证至少需要两行。请添加更多行。</translation>
    </message>
    <message>
      <source>random_state = {seed!r} is not a seed. Use a whole number from 0, or None.</source>
      <translation>random_state = {seed!r} 不是有效的随机种子。请使用非负整数或 None。</translation>
    </message>
    <message>
      <source>No tree serves this metric. Use brute force.</source>
      <translation>这种距离无法使用树搜索。请使用暴力搜索。</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Brute force</source>
      <translation>暴力搜索</translation>
    </message>
    <message>
      <source>kd-tree</source>
      <translation>kd 树</translation>
    </message>
    <message>
      <source>Ball tree</source>
      <translation>球树</translation>
    </message>
    <message>
      <source>A negative p is not a true distance, so no tree serves it. Use brute force.</source>
      <translation>p 为负时不是真正的距离，无法用树搜索。请使用暴力搜索。</translation>
    </message>
    <message>
      <source>metric_params may hold only p, but it is {value!r}.</source>
      <translation>metric_params 只能包含 p，但它是 {value!r}。</translation>
    </message>
    <message>
      <source>This grid spans {given} features, but the model was fitted on {expected}. Fit it on two columns.</source>
      <translation>此网格涵盖 {given} 个特征，但模型是用 {expected} 个特征拟合的。请用两列拟合。</translation>
    </message>
    <message>
      <source>{name} must be a list of one or more coordinates.</source>
      <translation>{name} 须为至少含一个坐标的列表。</translation>
    </message>
    <message>
      <source>k = {k} is too large: with a row left out, the rows that remain are {rows}. Lower k or add rows.</source>
      <translation>k = {k} 过大：留出一行后只剩 {rows} 行。请减小 k 或添加行。</translation>
    </message>
    <message>
      <source>k = {k} is more than the number of labelled rows, {rows}. Lower k or add rows.</source>
      <translation>k = {k} 大于有标签的行数 {rows}。请减小 k 或添加行。</translation>
    </message>
    <message>
      <source>This model requires y to be passed, but the target y is None.</source>
      <translation>此模型需要传入 y，但目标 y 为 None。</translation>
    </message>
    <message>
      <source>y must have one entry for each row of X ({count}), but its shape is {shape}.</source>
      <translation>X 的每一行（共 {count} 行）在 y 中都须有一项，但 y 的形状为 {shape}。</translation>
    </message>
    <message>
      <source>This needs one target column, but y had several. Fit on one.</source>
      <translation>此操作需要单个目标列，但 y 有多列。请只用一列拟合。</translation>
    </message>
    <message>
      <source>Unknown label type: y has continuous, infinite or missing values. Use text or whole numbers as classes, or use regression.</source>
      <translation>未知的标签类型：y 含有连续值、无穷大或缺失值。请用文本或整数表示类别，或改用回归。</translation>
    </message>
    <message>
      <source>y must have the same columns as it had in fit.</source>
      <translation>y 的列须与 fit 时相同。</translation>
    </message>
    <message>
      <source>The rows of y differ in length. Give each the same targets.</source>
      <translation>y 的各行长度不同。请为每行提供相同的目标。</translation>
    </message>
    <message>
      <source>y mixes kinds of value, or has a missing one. Use only text or only whole numbers.</source>
      <translation>y 混有不同类型的值，或含有缺失值。请只用文本或只用整数。</translation>
    </message>
    <message>
      <source>The neighbours are found. Distances computed: {computed}. Brute force computes {count}.</source>
      <translation>已找到近邻。计算了 {computed} 次距离，暴力搜索则需 {count} 次。</translation>
    </message>
    <message>
      <source>Visit</source>
      <translation>访问</translation>
    </message>
    <message>
      <source>These {n} points may hold a neighbour. Try the nearer part first.</source>
      <translation>这 {n} 个点中可能有近邻。先搜索较近的部分。</translation>
    </message>
    <message>
      <source>Prune</source>
      <translation>剪枝</translation>
    </message>
    <message>
      <source>Nothing here can beat the best so far. Points skipped: {n}.</source>
      <translation>这里不可能有比当前结果更近的点。跳过 {n} 个点。</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>计算距离</translation>
    </message>
    <message>
      <source>This is a leaf, so measure each point in it. Points measured: {n}.</source>
      <translation>这是叶结点，逐一计算其中 {n} 个点的距离。</translation>
    </message>
    <message>
      <source>ks must list at least one k, such as range(1, 16).</source>
      <translation>ks 须至少包含一个 k，例如 range(1, 16)。</translation>
    </message>
    <message>
      <source>The model must be a KNeighborsClassifier or a KNeighborsRegressor.</source>
      <translation>模型须为 KNeighborsClassifier 或 KNeighborsRegressor。</translation>
    </message>
    <message>
      <source>k = {k} is too large: the training rows in the smallest fold are {rows}. Lower k, or use more folds.</source>
      <translation>k = {k} 过大：各折中最小的训练集只有 {rows} 行。请减小 k 或增加折数。</translation>
    </message>
    <message>
      <source>Scaling and filling are fitted anew for each fold, and {count} folds are too many (the most is {most}). Use 5 or 10 folds.</source>
      <translation>每一折都要重新拟合缩放和填补，{count} 折过多（最多 {most} 折）。请使用 5 折或 10 折。</translation>
    </message>
    <message>
      <source>Uniform</source>
      <translation>等权</translation>
    </message>
    <message>
      <source>Inverse distance</source>
      <translation>距离倒数</translation>
    </message>
    <message>
      <source>Gaussian</source>
      <translation>高斯</translation>
    </message>
    <message>
      <source>Exponential</source>
      <translation>指数</translation>
    </message>
    <message>
      <source>Unknown weights {name!r}. Use 'uniform', 'distance', Gaussian(width) or a function.</source>
      <translation>未知的权重 {name!r}。请使用 'uniform'、'distance'、Gaussian(width) 或函数。</translation>
    </message>
    <message>
      <source>The weights function must return one weight for each distance, none negative or NaN.</source>
      <translation>权重函数须为每个距离返回一个权重，且不能为负或 NaN。</translation>
    </message>
    <message>
      <source>The width must be a number above 0, not {value!r}.</source>
      <translation>宽度须为大于 0 的数，不能是 {value!r}。</translation>
    </message>
    <message>
      <source>n_jobs = {value!r} is not a number of threads. Use None.</source>
      <translation>n_jobs = {value!r} 不是有效的线程数。请使用 None。</translation>
    </message>
    <message>
      <source>a trend</source>
      <translation>趋势</translation>
    </message>
    <message>
      <source>the time of year</source>
      <translation>一年中的时段</translation>
    </message>
    <message>
      <source>the weekday</source>
      <translation>星期几</translation>
    </message>
    <message>
      <source>the time of day</source>
      <translation>一天中的时刻</translation>
    </message>
    <message>
      <source>You chose this.</source>
      <translation>这是您的选择。</translation>
    </message>
    <message>
      <source>It is mostly blank.</source>
      <translation>该列大多为空。</translation>
    </message>
    <message>
      <source>Every row has the same value.</source>
      <translation>每一行的值都相同。</translation>
    </message>
    <message>
      <source>Nearly every row has a value of its own.</source>
      <translation>几乎每一行的值都不同。</translation>
    </message>
    <message>
      <source>It only describes the result.</source>
      <translation>它仅用于描述结果。</translation>
    </message>
    <message>
      <source>“{name}” is free text, which cannot be written as a rule. Leave that column out.</source>
      <translation>“{name}”是自由文本，无法写成规则。请排除该列。</translation>
    </message>
    <message>
      <source>Number</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Log scale</source>
      <translation>对数尺度</translation>
    </message>
    <message>
      <source>A few values are far larger than most.</source>
      <translation>少数值远大于多数值。</translation>
    </message>
    <message>
      <source>Location</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>These are degrees on the globe.</source>
      <translation>这些是地球上的经纬度。</translation>
    </message>
    <message>
      <source>Yes or no</source>
      <translation>是或否</translation>
    </message>
    <message>
      <source>It has two values, so it is not standardised.</source>
      <translation>该列只有两个取值，因此不做标准化。</translation>
    </message>
    <message>
      <source>Ordered</source>
      <translation>有序</translation>
    </message>
    <message>
      <source>Categories</source>
      <translation>分类</translation>
    </message>
    <message>
      <source>Circle</source>
      <translation>周期</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>List</source>
      <translation>列表</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>Left out</source>
      <translation>已略去</translation>
    </message>
    <message>
      <source>“{name}” holds text in the other table, but numbers are needed. Correct that column.</source>
      <translation>另一表格中的“{name}”是文本，但此处需要数值。请更正该列。</translation>
    </message>
    <message>
      <source>It rises from “{low}” to “{high}”.</source>
      <translation>从“{low}”递增到“{high}”。</translation>
    </message>
    <message>
      <source>Its {n:,} values have no order.</source>
      <translation>其 {n:,} 个取值没有顺序。</translation>
    </message>
    <message>
      <source>It comes round again after {n:g}.</source>
      <translation>每过 {n:g} 循环一次。</translation>
    </message>
    <message>
      <source>It is used as: {parts}.</source>
      <translation>用作：{parts}。</translation>
    </message>
    <message>
      <source>Each item is a yes or no: {names}.</source>
      <translation>每一项各记为是或否：{names}。</translation>
    </message>
    <message>
      <source>Rows are near if they share words or parts of words.</source>
      <translation>含有相同字词的行彼此接近。</translation>
    </message>
    <message>
      <source>It is scaled, so that its unit does not matter.</source>
      <translation>已缩放，因此不受单位影响。</translation>
    </message>
    <message>
      <source>Blank counts as a value.</source>
      <translation>空白也算一个取值。</translation>
    </message>
    <message>
      <source>{codes} is read as missing.</source>
      <translation>{codes} 视为缺失。</translation>
    </message>
    <message>
      <source>Gaps filled: {n:,}.</source>
      <translation>已填补的缺失值：{n:,}。</translation>
    </message>
    <message>
      <source>Extremes are capped.</source>
      <translation>极端值被截断。</translation>
    </message>
    <message>
      <source>The {n:,} commonest values are told apart.</source>
      <translation>区分最常见的 {n:,} 个取值。</translation>
    </message>
    <message>
      <source>is</source>
      <translation>是</translation>
    </message>
    <message>
      <source>is not</source>
      <translation>不是</translation>
    </message>
    <message>
      <source>is at least</source>
      <translation>不小于</translation>
    </message>
    <message>
      <source>is at most</source>
      <translation>不大于</translation>
    </message>
    <message>
      <source>is over</source>
      <translation>大于</translation>
    </message>
    <message>
      <source>is under</source>
      <translation>小于</translation>
    </message>
    <message>
      <source>“{text}” has no place in an order of “{name}”. Use = or !=.</source>
      <translation>“{text}”在“{name}”中没有先后次序。请使用 = 或 !=。</translation>
    </message>
    <message>
      <source>since</source>
      <translation>不早于</translation>
    </message>
    <message>
      <source>up to</source>
      <translation>不晚于</translation>
    </message>
    <message>
      <source>after</source>
      <translation>晚于</translation>
    </message>
    <message>
      <source>before</source>
      <translation>早于</translation>
    </message>
    <message>
      <source>{name} {operator} {values}</source>
      <translation>{name} {operator} {values}</translation>
    </message>
    <message>
      <source>“{name}” holds dates, and “{text}” is none. Write 2016, 2016-03 or 2016-03-31.</source>
      <translation>“{name}”是日期，而“{text}”不是。请写成 2016、2016-03 或 2016-03-31。</translation>
    </message>
    <message>
      <source>“{text}” is no filter. Write a column, one of = != &lt; &lt;= &gt; &gt;=, and a value.</source>
      <translation>“{text}”不是筛选条件。请依次写出列名、= != &lt; &lt;= &gt; &gt;= 之一和一个值。</translation>
    </message>
    <message>
      <source>“{name}” holds numbers, and “{text}” is none.</source>
      <translation>“{name}”是数字，而“{text}”不是。</translation>
    </message>
    <message>
      <source>As is</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>Standardise if the spreads are uneven</source>
      <translation>离散程度悬殊时标准化</translation>
    </message>
    <message>
      <source>Standard</source>
      <translation>标准化</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围缩放</translation>
    </message>
    <message>
      <source>Unknown scale {name!r}. Choose from: {choices}.</source>
      <translation>未知的缩放方式 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>Unknown fill {name!r}. Use None or 'median'.</source>
      <translation>未知的填补方式 {name!r}。请使用 None 或 'median'。</translation>
    </message>
    <message>
      <source>Number of rows</source>
      <translation>行数</translation>
    </message>
    <message>
      <source>Total</source>
      <translation>总和</translation>
    </message>
    <message>
      <source>Mean</source>
      <translation>均值</translation>
    </message>
    <message>
      <source>Least</source>
      <translation>最小值</translation>
    </message>
    <message>
      <source>Greatest</source>
      <translation>最大值</translation>
    </message>
    <message>
      <source>Days since the last</source>
      <translation>距最近一次的天数</translation>
    </message>
    <message>
      <source>First</source>
      <translation>最早</translation>
    </message>
    <message>
      <source>Last</source>
      <translation>最晚</translation>
    </message>
    <message>
      <source>Number of different values</source>
      <translation>不同值的个数</translation>
    </message>
    <message>
      <source>Commonest value</source>
      <translation>最常见的值</translation>
    </message>
    <message>
      <source>The same in all its rows</source>
      <translation>各行相同的值</translation>
    </message>
    <message>
      <source>Share of the rows with each value</source>
      <translation>各值所占行数的比例</translation>
    </message>
    <message>
      <source>“{made}” cannot be worked out from what “{name}” holds.</source>
      <translation>无法由“{name}”的内容算出“{made}”。</translation>
    </message>
    <message>
      <source>No row has a value in “{name}”. Choose another column.</source>
      <translation>“{name}”在所有行中都没有值。请选择其他列。</translation>
    </message>
    <message>
      <source>No rows would be left with “{filter}”. Choose another filter.</source>
      <translation>加上“{filter}”后将不剩任何行。请换一个筛选条件。</translation>
    </message>
    <message>
      <source>X lacks the columns {names}. Give the columns that were fitted.</source>
      <translation>X 缺少这些列：{names}。请提供拟合时所用的列。</translation>
    </message>
    <message>
      <source>Cannot treat {name!r} as {choice!r}. Name a feature and one of: {choices}.</source>
      <translation>无法把 {name!r} 当作 {choice!r} 处理。请指定一个特征，并从以下选项中选择：{choices}。</translation>
    </message>
    <message>
      <source>X must be a table with at least one row and one feature column.</source>
      <translation>X 必须是至少有一行和一个特征列的表格。</translation>
    </message>
    <message>
      <source>Two columns of X have the same name. Rename one.</source>
      <translation>X 中有两列同名。请重命名其中一列。</translation>
    </message>
    <message>
      <source>Tricube</source>
      <translation>三立方核</translation>
    </message>
    <message>
      <source>There is no span to try. Give at least one.</source>
      <translation>没有可尝试的跨度。请至少提供一个。</translation>
    </message>
    <message>
      <source>With one row there is no other to predict it from. Add more rows.</source>
      <translation>只有一行时，没有其他行可用来预测它。请添加更多行。</translation>
    </message>
    <message>
      <source>span = {value!r} is not a share of the rows. Use a number above 0, up to 1.</source>
      <translation>span = {value!r} 不是有效的行数比例。请使用大于 0 且不超过 1 的数。</translation>
    </message>
    <message>
      <source>degree = {value!r} is not offered. Use 0, 1 or 2.</source>
      <translation>不支持 degree = {value!r}。请使用 0、1 或 2。</translation>
    </message>
    <message>
      <source>Unknown kernel {name!r}. Choose from: {choices}.</source>
      <translation>未知的核函数 {name!r}。可选：{choices}。</translation>
    </message>
    <message>
      <source>robust_iterations = {value!r} is not a count. Use a whole number from 0.</source>
      <translation>robust_iterations = {value!r} 不是有效的次数。请使用非负整数。</translation>
    </message>
    <message>
      <source>Degree {degree} on {features} features has {count} terms, and the limit is {limit}. Lower the degree or use fewer features.</source>
      <translation>{features} 个特征的 {degree} 次多项式有 {count} 项，而上限为 {limit}。请降低次数或减少特征。</translation>
    </message>
    <message>
      <source>y has several columns. Fit one at a time.</source>
      <translation>y 有多列。请每次只拟合一列。</translation>
    </message>
    <message>
      <source>X has {given} features, but this fit has {expected}. Give the same columns.</source>
      <translation>X 有 {given} 个特征，但拟合时有 {expected} 个。请提供相同的列。</translation>
    </message>
    <message>
      <source>“{name}” can be taken as: {choices}.</source>
      <translation>“{name}”可以视为：{choices}。</translation>
    </message>
    <message>
      <source>“{name}” holds text, and regression predicts numbers. Use KNN to predict classes.</source>
      <translation>“{name}”是文本，而回归预测的是数值。预测类别请使用 KNN。</translation>
    </message>
    <message>
      <source>“{name}” holds measurements, not classes. Use regression to predict it.</source>
      <translation>“{name}”是测量值，不是类别。请使用回归来预测它。</translation>
    </message>
    <message>
      <source>“{name}” has {count:,} different values, and the limit for that role is {limit:,}. Choose another role.</source>
      <translation>“{name}”有 {count:,} 种取值，而该角色的上限为 {limit:,}。请选择其他角色。</translation>
    </message>
    <message>
      <source>A name cannot be empty.</source>
      <translation>名称不能为空。</translation>
    </message>
    <message>
      <source>The name “{name}” is used twice. Choose another.</source>
      <translation>名称“{name}”重复。请换一个。</translation>
    </message>
    <message>
      <source>{name} is damaged, or is not a scene. Open an earlier copy.</source>
      <translation>{name} 已损坏或不是场景文件。请打开较早的副本。</translation>
    </message>
    <message>
      <source>{name} may hold saved work, so it is not overwritten. Choose another name, or delete it first.</source>
      <translation>{name} 可能含有已保存的工作，因此不会被覆盖。请另选名称，或先将其删除。</translation>
    </message>
    <message>
      <source>{name} is the file that the data came from. Choose another name.</source>
      <translation>{name} 是数据的来源文件。请另取名称。</translation>
    </message>
    <message>
      <source>{name} was saved by a newer Nearfield. Update Nearfield to open it.</source>
      <translation>{name} 由更新版本的 Nearfield 保存。请更新 Nearfield 后再打开。</translation>
    </message>
    <message>
      <source>This button's settings do not fit the data as it is now.</source>
      <translation>此按钮的设置不适用于当前数据。</translation>
    </message>
    <message>
      <source>This button is for the right half. Switch Compare on.</source>
      <translation>此按钮作用于右半边。请先开启“对比”。</translation>
    </message>
    <message>
      <source>“{change}” is no setting with a value that it can take.</source>
      <translation>“{change}”不是有效的设置项和取值。</translation>
    </message>
    <message>
      <source>This is for tables. A photograph is clustered as it is, by k-means.</source>
      <translation>此功能用于表格。照片只按原样用 k 均值聚类。</translation>
    </message>
    <message>
      <source>One row for each {name}: {n:,}, made from {kept:,} of {rows:,} rows.</source>
      <translation>每个 {name} 一行，共 {n:,} 行，由 {rows:,} 行中的 {kept:,} 行汇总而成。</translation>
    </message>
    <message>
      <source>Only these rows: {filters}.</source>
      <translation>仅包含满足以下条件的行：{filters}。</translation>
    </message>
    <message>
      <source>{n:,} of {rows:,} rows are kept.</source>
      <translation>保留 {rows:,} 行中的 {n:,} 行。</translation>
    </message>
    <message>
      <source>The table in this scene is damaged. Open an earlier copy.</source>
      <translation>此场景中的表格已损坏。请打开较早的副本。</translation>
    </message>
    <message>
      <source>The pasted cells do not fit this table. Give each row a value for each of the {n} features, with a name before them or a class after them if you like. Where names or classes are numbers, add a line of headings.</source>
      <translation>粘贴的单元格与此表格不匹配。请为每行的 {n} 个特征各给一个值，前面可加名称，后面可加类别。名称或类别是数字时，请加一行表头。</translation>
    </message>
    <message>
      <source>“{text}” is not a number.</source>
      <translation>“{text}”不是数字。</translation>
    </message>
    <message>
      <source>Up to {n:,} cells can be pasted into a table. Paste more as a new table.</source>
      <translation>最多可向表格粘贴 {n:,} 个单元格。更多内容请粘贴为新表格。</translation>
    </message>
    <message>
      <source>What the rows of each class were taken for.</source>
      <translation>各类别的行被预测成了什么。</translation>
    </message>
    <message>
      <source>Recall is how much of a class was found. Precision is how often its prediction was right.</source>
      <translation>查全率是某类别被找出的比例，查准率是预测为该类别时正确的比例。</translation>
    </message>
    <message>
      <source>{n:,} of the {all:,} rows that were predicted wrongly, each over its own class.</source>
      <translation>预测错误的 {all:,} 行中的 {n:,} 行，下方是各自的真实类别。</translation>
    </message>
    <message>
      <source>Confusion matrix</source>
      <translation>混淆矩阵</translation>
    </message>
    <message>
      <source>{actual}, predicted as {predicted}</source>
      <translation>{actual}，被预测为 {predicted}</translation>
    </message>
    <message>
      <source>Rows</source>
      <translation>数据行</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>查全率</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>查准率</translation>
    </message>
    <message>
      <source>Mistaken images</source>
      <translation>认错的图像</translation>
    </message>
    <message>
      <source>How the classes differ</source>
      <translation>各类别有何不同</translation>
    </message>
    <message>
      <source>Actual</source>
      <translation>实际</translation>
    </message>
    <message>
      <source>Class by class</source>
      <translation>各类别的表现</translation>
    </message>
    <message>
      <source>The mean image of each class.</source>
      <translation>每个类别的平均图像。</translation>
    </message>
    <message>
      <source>These are the {n} largest classes.</source>
      <translation>此处是最大的 {n} 个类别。</translation>
    </message>
    <message>
      <source>read as {name}</source>
      <translation>认作 {name}</translation>
    </message>
    <message>
      <source>{rows:,} rows in {k} groups</source>
      <translation>{rows:,} 行分为 {k} 组</translation>
    </message>
    <message>
      <source>The centre and typical rows</source>
      <translation>中心与典型行</translation>
    </message>
    <message>
      <source>{rows:,} rows in one group</source>
      <translation>{rows:,} 行同属一组</translation>
    </message>
    <message>
      <source>Group {number}</source>
      <translation>第 {number} 组</translation>
    </message>
    <message>
      <source>These columns played no part in making the groups.</source>
      <translation>这些列未参与分组。</translation>
    </message>
    <message>
      <source>A summary describes up to {n} groups. Lower k.</source>
      <translation>摘要最多描述 {n} 个组。请减小 k。</translation>
    </message>
    <message>
      <source>Distinctive words in “{name}”</source>
      <translation>“{name}”中的特征词</translation>
    </message>
    <message>
      <source>Each group uses these clearly more often than the others do.</source>
      <translation>各组使用这些词的频率明显高于其他组。</translation>
    </message>
    <message>
      <source>Typical rows</source>
      <translation>典型行</translation>
    </message>
    <message>
      <source>The nearest to each centre.</source>
      <translation>离各中心最近的行。</translation>
    </message>
    <message>
      <source>Testing the groups…</source>
      <translation>正在检验各组…</translation>
    </message>
    <message>
      <source>“{name}” weighs the rows. No other column here played a part.</source>
      <translation>“{name}”用作行的权重。这里的其他列均未参与分组。</translation>
    </message>
    <message>
      <source>Empty ({number})</source>
      <translation>空组（{number}）</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>组</translation>
    </message>
    <message>
      <source>Clusters, k</source>
      <translation>簇数 k</translation>
    </message>
    <message>
      <source>Algorithm</source>
      <translation>算法</translation>
    </message>
    <message>
      <source>Distance</source>
      <translation>距离</translation>
    </message>
    <message>
      <source>Refinement</source>
      <translation>精调</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Restarts</source>
      <translation>运行次数</translation>
    </message>
    <message>
      <source>Round limit</source>
      <translation>轮数上限</translation>
    </message>
    <message>
      <source>How the groups differ</source>
      <translation>各组有何不同</translation>
    </message>
    <message>
      <source>What else they differ in</source>
      <translation>各组的其他差异</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Least gain</source>
      <translation>最小降幅</translation>
    </message>
    <message>
      <source>Batch size</source>
      <translation>批大小</translation>
    </message>
    <message>
      <source>Ratings are last.</source>
      <translation>评分列排在最后。</translation>
    </message>
    <message>
      <source>Words</source>
      <translation>词语</translation>
    </message>
    <message>
      <source>Each image is a group's centre.</source>
      <translation>每幅图像是一个组的中心。</translation>
    </message>
    <message>
      <source>These are the first {n:,} of {count:,}.</source>
      <translation>此处是 {count:,} 项中的前 {n:,} 项。</translation>
    </message>
    <message>
      <source>This is from a sample of {n:,} rows.</source>
      <translation>此结果来自 {n:,} 行的样本。</translation>
    </message>
    <message>
      <source>all: {value}</source>
      <translation>全体：{value}</translation>
    </message>
    <message>
      <source>{name} ({scale})</source>
      <translation>{name}（{scale}）</translation>
    </message>
    <message>
      <source>Values are means or shares.</source>
      <translation>数值为均值或占比。</translation>
    </message>
    <message>
      <source>Names are suggested by what sets each group apart.</source>
      <translation>名称是根据各组的特点建议的。</translation>
    </message>
    <message>
      <source>1 row</source>
      <translation>1 行</translation>
    </message>
    <message>
      <source>{n:,} rows</source>
      <translation>{n:,} 行</translation>
    </message>
    <message>
      <source>Share</source>
      <translation>占比</translation>
    </message>
    <message>
      <source>The groups</source>
      <translation>各组概览</translation>
    </message>
    <message>
      <source>The large image is the centre, and the small ones are typical rows.</source>
      <translation>大图是中心，小图是典型的行。</translation>
    </message>
    <message>
      <source>Each group's share is of “{name}”. The other values are means or shares of its rows, each counted once.</source>
      <translation>各组的占比按“{name}”计算。其他数值是组内各行的均值或占比，每行只计一次。</translation>
    </message>
    <message>
      <source>What sets it apart</source>
      <translation>主要特征</translation>
    </message>
    <message>
      <source>The groups side by side</source>
      <translation>各组对照</translation>
    </message>
    <message>
      <source>“{group}” has {rows} of the rows and {share} of all “{name}”.</source>
      <translation>“{group}”占 {rows} 的行，却占全部“{name}”的 {share}。</translation>
    </message>
    <message>
      <source>In “{group}” it totals {total}.</source>
      <translation>在“{group}”中，其合计为 {total}。</translation>
    </message>
    <message>
      <source>Column</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Of the {n:,} columns that vary, the most telling come first.</source>
      <translation>有变化的列共 {n:,} 个，最能区分的排在最前。</translation>
    </message>
    <message>
      <source>{name} ({n:,})</source>
      <translation>{name}（{n:,}）</translation>
    </message>
    <message>
      <source>Of the rows with {value}, {share} are “{name}”.</source>
      <translation>在 {value} 的行中，{share} 为“{name}”。</translation>
    </message>
    <message>
      <source>▲ and ▼ mark a group that is above or below the rest, beyond chance.</source>
      <translation>▲ 和 ▼ 表示该组显著高于或低于其余各组。</translation>
    </message>
    <message>
      <source>All rows</source>
      <translation>所有行</translation>
    </message>
    <message>
      <source>No column varies.</source>
      <translation>各列的值都没有变化。</translation>
    </message>
    <message>
      <source>A dot is the mean, and its bar the middle half of the rows.</source>
      <translation>圆点是均值，横条是居中的一半行。</translation>
    </message>
    <message>
      <source>Of the rows with {value}</source>
      <translation>{value} 的行</translation>
    </message>
    <message>
      <source>{name}, mean</source>
      <translation>{name}，均值</translation>
    </message>
    <message>
      <source>Share of the rows</source>
      <translation>行数占比</translation>
    </message>
    <message>
      <source>The first columns made the groups, so they differ in those.</source>
      <translation>分组依据的是靠前的各列，因此各组在这些列上必然有差异。</translation>
    </message>
    <message>
      <source>Row</source>
      <translation>行</translation>
    </message>
    <message>
      <source>The most telling column is first.</source>
      <translation>最能区分的列排在最前。</translation>
    </message>
    <message>
      <source>{name}, total</source>
      <translation>{name}，合计</translation>
    </message>
    <message>
      <source>{name}, share of the total</source>
      <translation>{name}，占总量比例</translation>
    </message>
    <message>
      <source>Gains</source>
      <translation>增益图</translation>
    </message>
    <message>
      <source>The rows are in order of their probability of “{name}”, each predicted without its own answer. The AUC is {area}: 1 is a perfect order, and 0.5 is the dashed line of chance.</source>
      <translation>各行按“{name}”的概率排序，预测时均未使用自身的答案。AUC 为 {area}：1 表示排序完美，0.5 即虚线所示的随机水平。</translation>
    </message>
    <message>
      <source>The top {top:,} hold about {found:,.0f} of the {all:,.0f} “{name}”. Their probability is {least} or more.</source>
      <translation>前 {top:,} 行约包含 {all:,.0f} 个“{name}”中的 {found:,.0f} 个，其概率不低于 {least}。</translation>
    </message>
    <message>
      <source>Top rows</source>
      <translation>前若干行</translation>
    </message>
    <message>
      <source>Found</source>
      <translation>已找到</translation>
    </message>
    <message>
      <source>Least probability</source>
      <translation>最低概率</translation>
    </message>
    <message>
      <source>The top {n:,}</source>
      <translation>前 {n:,} 行</translation>
    </message>
    <message>
      <source>Which rows to take first</source>
      <translation>优先处理哪些行</translation>
    </message>
    <message>
      <source>Rows, from the likeliest</source>
      <translation>行数（按概率从高到低）</translation>
    </message>
    <message>
      <source>List the top {n:,}</source>
      <translation>列出前 {n:,} 行</translation>
    </message>
    <message>
      <source>AUC: {area}.</source>
      <translation>AUC：{area}。</translation>
    </message>
    <message>
      <source>Their accuracy is unknown until some rows are checked at random.</source>
      <translation>随机抽查一些行之后，才能知道预测的准确率。</translation>
    </message>
    <message>
      <source>Given labels that the neighbours dispute: {n:,}.</source>
      <translation>与近邻不一致的给定标签：{n:,} 个。</translation>
    </message>
    <message>
      <source>Labels for {n:,} rows</source>
      <translation>{n:,} 行的标签</translation>
    </message>
    <message>
      <source>Rows checked at random: {n:,}, of which {right:,} were predicted rightly. So {low:.0%} to {high:.0%} of the predicted labels are right, with 95% confidence.</source>
      <translation>随机抽查了 {n:,} 行，其中 {right:,} 行预测正确。因此在 95% 的置信水平下，预测标签有 {low:.0%} 到 {high:.0%} 是正确的。</translation>
    </message>
    <message>
      <source>Rows in each class</source>
      <translation>各类别的行数</translation>
    </message>
    <message>
      <source>Given labels: {n:,}. Predicted from them: {rest:,}.</source>
      <translation>给定的标签：{n:,} 个。据此预测的标签：{rest:,} 个。</translation>
    </message>
    <message>
      <source>A skipped row counts as wrong.</source>
      <translation>跳过的行按预测错误计。</translation>
    </message>
    <message>
      <source>Given</source>
      <translation>给定</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Label spreading</source>
      <translation>标签传播</translation>
    </message>
    <message>
      <source>Neighbours</source>
      <translation>近邻</translation>
    </message>
    <message>
      <source>Where the labels come from</source>
      <translation>标签的来源</translation>
    </message>
    <message>
      <source>To predict</source>
      <translation>预测目标</translation>
    </message>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Label</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Weight in k-means</source>
      <translation>k-means 中的权重</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>编号</translation>
    </message>
    <message>
      <source>Describe</source>
      <translation>描述</translation>
    </message>
    <message>
      <source>On a log scale</source>
      <translation>对数尺度</translation>
    </message>
    <message>
      <source>Only describing the result</source>
      <translation>仅用于描述结果</translation>
    </message>
    <message>
      <source>Left out as mostly blank</source>
      <translation>因大多为空而略去</translation>
    </message>
    <message>
      <source>Left out for too many different values</source>
      <translation>因不同取值过多而略去</translation>
    </message>
    <message>
      <source>Left out as the same in every row</source>
      <translation>因各行相同而略去</translation>
    </message>
    <message>
      <source>The features are not scaled.</source>
      <translation>特征未缩放。</translation>
    </message>
    <message>
      <source>The features are standardised.</source>
      <translation>特征已标准化。</translation>
    </message>
    <message>
      <source>The features are scaled from 0 to 1.</source>
      <translation>特征已归一化到 0 至 1。</translation>
    </message>
    <message>
      <source>not scaled</source>
      <translation>未缩放</translation>
    </message>
    <message>
      <source>standardised</source>
      <translation>已标准化</translation>
    </message>
    <message>
      <source>scaled from 0 to 1</source>
      <translation>已归一化到 0 至 1</translation>
    </message>
    <message>
      <source>p = {p:g}</source>
      <translation>p = {p:g}</translation>
    </message>
    <message>
      <source>Preparation: {what}</source>
      <translation>预处理：{what}</translation>
    </message>
    <message>
      <source>{role}: {names}.</source>
      <translation>{role}：{names}。</translation>
    </message>
    <message>
      <source>How this was made</source>
      <translation>结果是如何得到的</translation>
    </message>
    <message>
      <source>Yes</source>
      <translation>是</translation>
    </message>
    <message>
      <source>No</source>
      <translation>否</translation>
    </message>
    <message>
      <source>Preparation: automatic ({what})</source>
      <translation>预处理：自动（{what}）</translation>
    </message>
    <message>
      <source>The features are places on the globe.</source>
      <translation>特征是地球上的位置。</translation>
    </message>
    <message>
      <source>Rows with a filled gap: {n:,}.</source>
      <translation>填补了缺失值的行：{n:,}。</translation>
    </message>
    <message>
      <source>Rows set aside: {n:,}.</source>
      <translation>搁置的行：{n:,}。</translation>
    </message>
    <message>
      <source>Rows that lack a value and have no result: {n:,}.</source>
      <translation>有 {n:,} 行因缺失值而没有结果。</translation>
    </message>
    <message>
      <source>The picture has {width:,} × {height:,} pixels.</source>
      <translation>图片有 {width:,} × {height:,} 个像素。</translation>
    </message>
    <message>
      <source>Encoding: {name}.</source>
      <translation>编码：{name}。</translation>
    </message>
    <message>
      <source>Separator: {name}.</source>
      <translation>分隔符：{name}。</translation>
    </message>
    <message>
      <source>Sheet: {name}.</source>
      <translation>工作表：{name}。</translation>
    </message>
    <message>
      <source>The decimal mark is a comma.</source>
      <translation>以逗号作为小数点。</translation>
    </message>
    <message>
      <source>The rows were edited by hand. The saved scene repeats this result.</source>
      <translation>这些行经过手工编辑。打开保存的场景可重现此结果。</translation>
    </message>
    <message>
      <source>Setting</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>{n:,} rows set aside</source>
      <translation>搁置 {n:,} 行</translation>
    </message>
    <message>
      <source>1 row set aside</source>
      <translation>搁置 1 行</translation>
    </message>
    <message>
      <source>as is</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>gaps filled</source>
      <translation>已填补缺失值</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>The table</source>
      <translation>此表</translation>
    </message>
    <message>
      <source>{name} has {n:,} rows.</source>
      <translation>{name} 有 {n:,} 行。</translation>
    </message>
    <message>
      <source>{low} to {high}</source>
      <translation>{low} 至 {high}</translation>
    </message>
    <message>
      <source>{n:,} are kept.</source>
      <translation>保留 {n:,} 行。</translation>
    </message>
    <message>
      <source>They make {n:,}, one for each {name}.</source>
      <translation>每个 {name} 合为一行，共 {n:,} 行。</translation>
    </message>
    <message>
      <source>{n:,} different</source>
      <translation>{n:,} 个不同值</translation>
    </message>
    <message>
      <source>No values</source>
      <translation>没有值</translation>
    </message>
    <message>
      <source>{n:,} missing</source>
      <translation>缺失 {n:,} 个</translation>
    </message>
    <message>
      <source>Each row was predicted without its own answer.</source>
      <translation>预测每一行时都没有用到它自己的答案。</translation>
    </message>
    <message>
      <source>5 folds</source>
      <translation>5 折</translation>
    </message>
    <message>
      <source>10 folds</source>
      <translation>10 折</translation>
    </message>
    <message>
      <source>Leave one out</source>
      <translation>留一法</translation>
    </message>
    <message>
      <source>Constant</source>
      <translation>常数</translation>
    </message>
    <message>
      <source>Line</source>
      <translation>直线</translation>
    </message>
    <message>
      <source>Parabola</source>
      <translation>抛物线</translation>
    </message>
    <message>
      <source>“{name}” is predicted correctly for {share} of rows</source>
      <translation>“{name}”在 {share} 的行上预测正确</translation>
    </message>
    <message>
      <source>Always guessing the commonest class gives {share}.</source>
      <translation>总是猜最常见的类别可得 {share}。</translation>
    </message>
    <message>
      <source>The share of rows that are predicted correctly. Balanced accuracy is the same score with every class counting alike.</source>
      <translation>预测正确的行所占的比例。平衡准确率是各类别权重相同时的同一得分。</translation>
    </message>
    <message>
      <source>“{name}” is predicted with an R² of {score}</source>
      <translation>预测“{name}”的 R² 为 {score}</translation>
    </message>
    <message>
      <source>The typical error (RMSE), in the units of “{name}”. Less is better.</source>
      <translation>典型误差（RMSE），单位与“{name}”相同，越小越好。</translation>
    </message>
    <message>
      <source>A class's only row cannot be predicted correctly. Such classes: {n:,}.</source>
      <translation>只有一行的类别不可能预测正确。这样的类别有 {n:,} 个。</translation>
    </message>
    <message>
      <source>How much the held-out error grows without each column, as a share of a plain guess's.</source>
      <translation>去掉每一列后留出误差增加多少，以简单猜测的误差为基准。</translation>
    </message>
    <message>
      <source>The model was surest of these, and wrong.</source>
      <translation>模型对这些行最有把握，却预测错了。</translation>
    </message>
    <message>
      <source>These rows are the farthest from their predictions.</source>
      <translation>这些行与预测值相差最远。</translation>
    </message>
    <message>
      <source>Predicting “{name}” is {share} right, and finds {found:.0%} of “{rare}”</source>
      <translation>预测“{name}”的准确率为 {share}，找出了 {found:.0%} 的“{rare}”</translation>
    </message>
    <message>
      <source>An R² of 1 is perfect, and 0 is no better than guessing the mean.</source>
      <translation>R² 为 1 表示完全准确，为 0 表示不比猜均值更好。</translation>
    </message>
    <message>
      <source>The typical error (RMSE) is {error}. Always guessing the mean gives {baseline}.</source>
      <translation>典型误差（RMSE）为 {error}。总是猜均值则为 {baseline}。</translation>
    </message>
    <message>
      <source>Half of the estimates are within {median}. Their 80% ranges hold {share} of the answers.</source>
      <translation>一半估计值的误差在 {median} 以内。80% 区间实际包含了 {share} 的真实值。</translation>
    </message>
    <message>
      <source>Against a plain guess</source>
      <translation>与简单猜测相比</translation>
    </message>
    <message>
      <source>Which columns matter</source>
      <translation>哪些列重要</translation>
    </message>
    <message>
      <source>The model weighs all columns alike. This is how much of each one's variation goes with the answer.</source>
      <translation>模型对各列一视同仁。此处显示各列的变异中有多少与答案相关。</translation>
    </message>
    <message>
      <source>R² against k</source>
      <translation>R² 随 k 的变化</translation>
    </message>
    <message>
      <source>R²</source>
      <translation>R²</translation>
    </message>
    <message>
      <source>k</source>
      <translation>k</translation>
    </message>
    <message>
      <source>The best is {choice}, with {score}.</source>
      <translation>最佳为 {choice}，得分 {score}。</translation>
    </message>
    <message>
      <source>Use {choice}</source>
      <translation>使用 {choice}</translation>
    </message>
    <message>
      <source>Predicted against actual</source>
      <translation>预测值与实际值</translation>
    </message>
    <message>
      <source>This model</source>
      <translation>此模型</translation>
    </message>
    <message>
      <source>Commonest class</source>
      <translation>最常见的类别</translation>
    </message>
    <message>
      <source>Balanced accuracy</source>
      <translation>平衡准确率</translation>
    </message>
    <message>
      <source>The mean</source>
      <translation>均值</translation>
    </message>
    <message>
      <source>There is only one class, so every prediction is right.</source>
      <translation>只有一个类别，所以预测总是正确的。</translation>
    </message>
    <message>
      <source>Accuracy against k</source>
      <translation>准确率随 k 的变化</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>准确率</translation>
    </message>
    <message>
      <source>Tuning goes by a steadier measure, and chose k = {k}.</source>
      <translation>自动调优依据的是更稳定的指标，因此选择了 k = {k}。</translation>
    </message>
    <message>
      <source>The dashed line scores the rows that the model has seen.</source>
      <translation>虚线是模型在见过的行上的得分。</translation>
    </message>
    <message>
      <source>Vote</source>
      <translation>投票</translation>
    </message>
    <message>
      <source>The worst mistakes</source>
      <translation>最严重的错误</translation>
    </message>
    <message>
      <source>Tune automatically</source>
      <translation>自动调优</translation>
    </message>
    <message>
      <source>Neighbours, k</source>
      <translation>近邻数 k</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>There is no score yet.</source>
      <translation>尚无得分。</translation>
    </message>
    <message>
      <source>Balanced accuracy against k</source>
      <translation>平衡准确率随 k 的变化</translation>
    </message>
    <message>
      <source>R² against the span</source>
      <translation>R² 随跨度的变化</translation>
    </message>
    <message>
      <source>Span</source>
      <translation>跨度</translation>
    </message>
    <message>
      <source>Their labels may be worth a check.</source>
      <translation>它们的标签也许值得核对。</translation>
    </message>
    <message>
      <source>Locally weighted</source>
      <translation>局部加权</translation>
    </message>
    <message>
      <source>Local fit</source>
      <translation>局部拟合</translation>
    </message>
    <message>
      <source>Robust passes</source>
      <translation>稳健迭代次数</translation>
    </message>
    <message>
      <source>Learned distance</source>
      <translation>学习的距离</translation>
    </message>
    <message>
      <source>Width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>Treat classes equally</source>
      <translation>平等对待各类别</translation>
    </message>
    <message>
      <source>Cross-validation</source>
      <translation>交叉验证</translation>
    </message>
    <message>
      <source>Clusters against classes</source>
      <translation>簇与类别对照</translation>
    </message>
    <message>
      <source>Their agreement is {index}: 1 means the same groups, and 0 no more than chance.</source>
      <translation>两者的一致程度为 {index}：1 表示分组相同，0 表示与随机无异。</translation>
    </message>
    <message>
      <source>Found again</source>
      <translation>再现程度</translation>
    </message>
    <message>
      <source>How much of each group is found again in resampled rows. From {bar:g} up, a group is stable.</source>
      <translation>重抽样后，每组有多大部分再次出现。达到 {bar:g} 即为稳定。</translation>
    </message>
    <message>
      <source>Each row has a bar, and their mean is {mean}. Near 1, a row is well inside its group. Below 0, it is nearer another.</source>
      <translation>每行对应一条横线，其均值为 {mean}。接近 1 表示该行深处组内，小于 0 表示它离另一组更近。</translation>
    </message>
    <message>
      <source>Agreement with the classes (adjusted Rand index)</source>
      <translation>与类别的一致程度（调整兰德指数）</translation>
    </message>
    <message>
      <source>“{value}” ranges from {least} of “{low}” to {most} of “{high}”.</source>
      <translation>“{value}”的占比从“{low}”的 {least} 到“{high}”的 {most} 不等。</translation>
    </message>
    <message>
      <source>Do the groups come back?</source>
      <translation>各组能否重现？</translation>
    </message>
    <message>
      <source>With this many columns, even separate groups score low.</source>
      <translation>列数这么多时，即使各组彼此分开，得分也会偏低。</translation>
    </message>
    <message>
      <source>Are the groups separate?</source>
      <translation>各组是否分得开？</translation>
    </message>
    <message>
      <source>Least stable group (mean Jaccard overlap)</source>
      <translation>最不稳定的组（平均 Jaccard 系数）</translation>
    </message>
    <message>
      <source>Separation (mean silhouette)</source>
      <translation>分离程度（平均轮廓系数）</translation>
    </message>
    <message>
      <source>Each pixel takes the colour of its cluster's centre. {likeness}. The higher the PSNR, the nearer the result is to the original: from about 40 dB, few eyes can tell them apart.</source>
      <translation>每个像素取其所在簇中心的颜色。{likeness}。峰值信噪比越高，结果越接近原图：达到约 40 dB 后，肉眼就很难分辨了。</translation>
    </message>
    <message>
      <source>A picture in {k:,} colours</source>
      <translation>{k:,} 种颜色的图片</translation>
    </message>
    <message>
      <source>Labelling has no k to choose.</source>
      <translation>标注时无需选择 k。</translation>
    </message>
    <message>
      <source>Shares of the picture</source>
      <translation>在图片中的占比</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红</translation>
    </message>
    <message>
      <source>Green</source>
      <translation>绿</translation>
    </message>
    <message>
      <source>Blue</source>
      <translation>蓝</translation>
    </message>
    <message>
      <source>A picture in one colour</source>
      <translation>只有一种颜色的图片</translation>
    </message>
    <message>
      <source>The result stays hidden during practice.</source>
      <translation>练习期间不显示结果。</translation>
    </message>
    <message>
      <source>Spread within groups</source>
      <translation>组内离散程度</translation>
    </message>
    <message>
      <source>It falls as k rises. Look for an elbow, after which it falls slowly.</source>
      <translation>它随 k 增大而下降。请找“肘部”，此后下降变缓。</translation>
    </message>
    <message>
      <source>Colour</source>
      <translation>颜色</translation>
    </message>
    <message>
      <source>Palette</source>
      <translation>调色板</translation>
    </message>
    <message>
      <source>average {name}</source>
      <translation>{name} 居中</translation>
    </message>
    <message>
      <source>{name} near {value}</source>
      <translation>{name} 约 {value}</translation>
    </message>
    <message>
      <source>About {words}</source>
      <translation>关于 {words}</translation>
    </message>
    <message>
      <source>Highest {name}</source>
      <translation>{name} 最高</translation>
    </message>
    <message>
      <source>Lowest {name}</source>
      <translation>{name} 最低</translation>
    </message>
    <message>
      <source>{name}: not {value}</source>
      <translation>{name}：非 {value}</translation>
    </message>
    <message>
      <source>{name} ({number})</source>
      <translation>{name}（{number}）</translation>
    </message>
    <message>
      <source>Near the average</source>
      <translation>接近平均水平</translation>
    </message>
    <message>
      <source>Very high {name}</source>
      <translation>{name} 很高</translation>
    </message>
    <message>
      <source>very high {name}</source>
      <translation>{name} 很高</translation>
    </message>
    <message>
      <source>Very low {name}</source>
      <translation>{name} 很低</translation>
    </message>
    <message>
      <source>very low {name}</source>
      <translation>{name} 很低</translation>
    </message>
    <message>
      <source>High {name}</source>
      <translation>{name} 较高</translation>
    </message>
    <message>
      <source>high {name}</source>
      <translation>{name} 较高</translation>
    </message>
    <message>
      <source>Low {name}</source>
      <translation>{name} 较低</translation>
    </message>
    <message>
      <source>low {name}</source>
      <translation>{name} 较低</translation>
    </message>
    <message>
      <source>The pick is {point}.</source>
      <translation>选中的是 {point}。</translation>
    </message>
    <message>
      <source>D(x) is the distance to the nearest centre so far. A point's chance is its {weight} over their sum, {sum}.</source>
      <translation>D(x) 是到已有中心的最近距离。一个点的概率等于它的 {weight} 除以总和 {sum}。</translation>
    </message>
    <message>
      <source>Centre</source>
      <translation>中心</translation>
    </message>
    <message>
      <source>Place</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>On the point</source>
      <translation>所在的点</translation>
    </message>
    <message>
      <source>Centre {n}
{place}</source>
      <translation>中心 {n}
{place}</translation>
    </message>
    <message>
      <source>{metric} distance to each centre. The least is marked.</source>
      <translation>到各中心的{metric}，最小的已标出。</translation>
    </message>
    <message>
      <source>Points that switched: {names}.</source>
      <translation>换了簇的点：{names}。</translation>
    </message>
    <message>
      <source>Its points</source>
      <translation>所含的点</translation>
    </message>
    <message>
      <source>{name} = ({sum}) / {n} = {value}</source>
      <translation>{name} = ({sum}) / {n} = {value}</translation>
    </message>
    <message>
      <source>{name} = median of {values} = {value}</source>
      <translation>{name} = {values} 的中位数 = {value}</translation>
    </message>
    <message>
      <source>The draw {spin} gives {name}, which would leave a sum of {sum}.</source>
      <translation>随机数 {spin} 落在 {name} 上，选它则总和变为 {sum}。</translation>
    </message>
    <message>
      <source>Centre {own} is at most {upper} away, and centre {rival} at least {far} − {near}.</source>
      <translation>到中心 {own} 至多为 {upper}，到中心 {rival} 至少为 {far} − {near}。</translation>
    </message>
    <message>
      <source>A tie goes to the centre with the lower number.</source>
      <translation>距离相等时，归入编号较小的中心。</translation>
    </message>
    <message>
      <source>Data point</source>
      <translation>数据点</translation>
    </message>
    <message>
      <source>{name}: {value}.</source>
      <translation>{name}：{value}。</translation>
    </message>
    <message>
      <source>D(x)</source>
      <translation>D(x)</translation>
    </message>
    <message>
      <source>Chance</source>
      <translation>概率</translation>
    </message>
    <message>
      <source>Added up</source>
      <translation>累计</translation>
    </message>
    <message>
      <source>The random number {spin} falls on {name}.</source>
      <translation>随机数 {spin} 落在 {name} 上。</translation>
    </message>
    <message>
      <source>No point changed cluster.</source>
      <translation>没有点换簇。</translation>
    </message>
    <message>
      <source>The draw</source>
      <translation>抽取</translation>
    </message>
    <message>
      <source>D(x)²</source>
      <translation>D(x)²</translation>
    </message>
    <message>
      <source>A weight is 1 over the distance.</source>
      <translation>权重是距离的倒数。</translation>
    </message>
    <message>
      <source>A weight is exp(−d² / 2 width²), scaled so that the nearest has 1.</source>
      <translation>权重是 exp(−d² / 2 宽度²)，并缩放到最近的点为 1。</translation>
    </message>
    <message>
      <source>A weight is exp(−d / width), scaled so that the nearest has 1.</source>
      <translation>权重为 exp(−d / 宽度)，并缩放到最近者为 1。</translation>
    </message>
    <message>
      <source>The neighbours of {point}</source>
      <translation>{point} 的近邻</translation>
    </message>
    <message>
      <source>The answer is “{name}”.</source>
      <translation>答案是“{name}”。</translation>
    </message>
    <message>
      <source>{metric} distances, from the least. The marked points vote.</source>
      <translation>{metric}，从小到大排列。标出的点参与投票。</translation>
    </message>
    <message>
      <source>Its weights</source>
      <translation>权重之和</translation>
    </message>
    <message>
      <source>The vote on {point}</source>
      <translation>对 {point} 的投票</translation>
    </message>
    <message>
      <source>Points tie for the last place, so the earlier row takes it.</source>
      <translation>有多个点并列最后一个名额，取靠前的行。</translation>
    </message>
    <message>
      <source>The weights are in proportion, and a rare class's count for more.</source>
      <translation>权重按比例给出，稀有类别的权重更大。</translation>
    </message>
    <message>
      <source>These are the nearest points so far.</source>
      <translation>这些是目前找到的最近的点。</translation>
    </message>
    <message>
      <source>Points at no distance take all the weight.</source>
      <translation>距离为零的点获得全部权重。</translation>
    </message>
    <message>
      <source>Give each point to its nearest centre by {metric} distance: {centres}.</source>
      <translation>按{metric}把每个点分给最近的中心：{centres}。</translation>
    </message>
    <message>
      <source>Cluster these {n} points by k-means with {metric} distance, starting from {centres}. Give the clusters and the new centres of each round, until no point changes cluster.</source>
      <translation>用 k 均值对这 {n} 个点聚类（{metric}），初始时{centres}。写出每一轮的簇和新的中心，直到没有点改变所属的簇。</translation>
    </message>
    <message>
      <source>Centre {n} is {distance} away. Another is nearer.</source>
      <translation>到中心 {n} 的距离是 {distance}，还有更近的中心。</translation>
    </message>
    <message>
      <source>Not yet. Its points have these values: {values}.</source>
      <translation>还不对。它的各点的取值是：{values}。</translation>
    </message>
    <message>
      <source>centre {n} at {place}</source>
      <translation>中心 {n} 位于 {place}</translation>
    </message>
    <message>
      <source>The points</source>
      <translation>数据点</translation>
    </message>
    <message>
      <source>Round {round}</source>
      <translation>第 {round} 轮</translation>
    </message>
    <message>
      <source>Type a number, such as 3.67 or 11/3.</source>
      <translation>请输入一个数，例如 3.67 或 11/3。</translation>
    </message>
    <message>
      <source>Centre {n}, {name}</source>
      <translation>中心 {n} 的 {name}</translation>
    </message>
    <message>
      <source>Centre {n}: {points}</source>
      <translation>中心 {n}：{points}</translation>
    </message>
    <message>
      <source>Each point's cluster</source>
      <translation>每个点所属的簇</translation>
    </message>
    <message>
      <source>The new centres</source>
      <translation>新的中心</translation>
    </message>
    <message>
      <source>Exercise</source>
      <translation>习题</translation>
    </message>
    <message>
      <source>Answer key</source>
      <translation>参考答案</translation>
    </message>
    <message>
      <source>Practice is for Lloyd's rounds, with Euclidean, Manhattan or Chebyshev distance.</source>
      <translation>练习适用于 Lloyd 迭代，且距离须为欧氏、曼哈顿或切比雪夫距离。</translation>
    </message>
    <message>
      <source>The working is shown for a run of k-means, or a vote of KNN.</source>
      <translation>计算过程适用于 k 均值的运行或 KNN 的投票。</translation>
    </message>
    <message>
      <source>The working is shown for up to {rows} points, {features} features and {k} centres. Type an example into the Table view of a new canvas.</source>
      <translation>计算过程最多适用于 {rows} 个点、{features} 个特征和 {k} 个中心。请在新画布的表格视图中输入一个例题。</translation>
    </message>
    <message>
      <source>The working is shown for k up to {k}.</source>
      <translation>计算过程最多适用于 k = {k}。</translation>
    </message>
    <message>
      <source>Point at the canvas with the Move tool, or add a point without a class, to see the working of its vote.</source>
      <translation>用移动工具指向画布，或添加一个没有类别的点，即可看到它的投票计算过程。</translation>
    </message>
    <message>
      <source>The answer</source>
      <translation>答案</translation>
    </message>
    <message>
      <source>The features are prepared first, and these are the prepared values.</source>
      <translation>特征先经过预处理，这里是处理后的数值。</translation>
    </message>
    <message>
      <source>folds must give each row of X one of at least two folds.</source>
      <translation>folds 必须为 X 的每一行指定一折，且至少有两折。</translation>
    </message>
    <message>
      <source>sources must hold one number for each column of X.</source>
      <translation>sources 必须为 X 的每一列给出一个数字。</translation>
    </message>
    <message>
      <source>A distance cannot be learned from 1 sample. Add more rows.</source>
      <translation>无法从 1 个样本学习距离。请添加更多行。</translation>
    </message>
    <message>
      <source>without_fold must be one of the numbers in folds_.</source>
      <translation>without_fold 必须是 folds_ 中的一个数。</translation>
    </message>
    <message>
      <source>Unknown target {name!r}. Use 'auto', 'classes' or 'numbers'.</source>
      <translation>未知的 target {name!r}。请使用 'auto'、'classes' 或 'numbers'。</translation>
    </message>
    <message>
      <source>Something went wrong in Nearfield. Your work is still here.</source>
      <translation>Nearfield 出错了。你的工作内容仍在。</translation>
    </message>
    <message>
      <source>Copy details</source>
      <translation>复制详细信息</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>未命名</translation>
    </message>
    <message>
      <source>{option}: {reason}</source>
      <translation>{option}：{reason}</translation>
    </message>
    <message>
      <source>A photograph is clustered as it is. Leave out --mode and the columns' roles.</source>
      <translation>照片只按原样聚类。请去掉 --mode 和设置列角色的选项。</translation>
    </message>
    <message>
      <source>The table that this scene was made from is not beside it. Put it there.</source>
      <translation>生成此场景的表格不在场景旁边。请把它放到同一文件夹。</translation>
    </message>
    <message>
      <source>“{name}” cannot be both the target and ignored.</source>
      <translation>“{name}”不能既是目标又被忽略。</translation>
    </message>
    <message>
      <source>To predict another column, add one of: {choices}.</source>
      <translation>要预测其他列，请加上以下之一：{choices}。</translation>
    </message>
    <message>
      <source>Write --take COLUMN=KIND, with one of: {choices}.</source>
      <translation>请写成 --take 列名=类型，类型可选：{choices}。</translation>
    </message>
    <message>
      <source>--weight is for k-means. KNN and regression count each row once.</source>
      <translation>--weight 仅用于 k-means。KNN 和回归中每行只计一次。</translation>
    </message>
    <message>
      <source>“{name}” cannot be the weight and have another role.</source>
      <translation>“{name}”不能既是权重又有其他角色。</translation>
    </message>
    <message>
      <source>--add {name} needs --mode {mode}.</source>
      <translation>--add {name} 需要 --mode {mode}。</translation>
    </message>
    <message>
      <source>Check {name}, or add --force to label it anyway.</source>
      <translation>请检查 {name}，或加上 --force 仍然标注。</translation>
    </message>
    <message>
      <source>Exported to {name}.</source>
      <translation>已导出到 {name}。</translation>
    </message>
    <message>
      <source>{other}: add {flag}.</source>
      <translation>{other}：请加上 {flag}。</translation>
    </message>
    <message>
      <source>Move points</source>
      <translation>移动点</translation>
    </message>
    <message>
      <source>Scale points</source>
      <translation>缩放点</translation>
    </message>
    <message>
      <source>Turn points</source>
      <translation>旋转点</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>清除</translation>
    </message>
    <message>
      <source>Remove the pin</source>
      <translation>取消固定探针</translation>
    </message>
    <message>
      <source>Drawing pad</source>
      <translation>手写板</translation>
    </message>
    <message>
      <source>Pad</source>
      <translation>手写板</translation>
    </message>
    <message>
      <source>Show or hide the drawing pad</source>
      <translation>显示或隐藏手写板</translation>
    </message>
    <message>
      <source>Draw on the pad</source>
      <translation>在手写板上书写</translation>
    </message>
    <message>
      <source>Draw here</source>
      <translation>在此书写</translation>
    </message>
    <message>
      <source>Relabel</source>
      <translation>改标签</translation>
    </message>
    <message>
      <source>Add a point</source>
      <translation>添加点</translation>
    </message>
    <message>
      <source>Paint</source>
      <translation>绘制</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>擦除</translation>
    </message>
    <message>
      <source>Draw a shape</source>
      <translation>绘制形状</translation>
    </message>
    <message>
      <source>Move a centre</source>
      <translation>移动中心</translation>
    </message>
    <message>
      <source>Remove a centre</source>
      <translation>移除中心</translation>
    </message>
    <message>
      <source>Place a centre</source>
      <translation>放置中心</translation>
    </message>
    <message>
      <source>Pin the probe</source>
      <translation>固定探针</translation>
    </message>
    <message>
      <source>Points can be added only where there are exactly two numeric features.</source>
      <translation>只有恰好两个数值特征时才能添加点。</translation>
    </message>
    <message>
      <source>There are no features to place it in.</source>
      <translation>没有特征，无法放置。</translation>
    </message>
    <message>
      <source>Centres belong to k-means mode.</source>
      <translation>聚类中心仅用于 k 均值模式。</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Drag to pan, or drag a point or a centre · The wheel zooms</source>
      <translation>拖动以平移，也可拖动点或中心 · 滚轮缩放</translation>
    </message>
    <message>
      <source>Point</source>
      <translation>单点</translation>
    </message>
    <message>
      <source>Click to add a point</source>
      <translation>单击以添加一个点</translation>
    </message>
    <message>
      <source>Brush</source>
      <translation>画笔</translation>
    </message>
    <message>
      <source>Drag to paint</source>
      <translation>拖动以绘制</translation>
    </message>
    <message>
      <source>Shape</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>Drag out a blob or a ring from its middle, or a line from its end</source>
      <translation>从中心拖出团簇或圆环，或从一端拖出直线</translation>
    </message>
    <message>
      <source>Drag to erase</source>
      <translation>拖动以擦除</translation>
    </message>
    <message>
      <source>Drag to give points the chosen class</source>
      <translation>拖动以将点改为所选类别</translation>
    </message>
    <message>
      <source>Select</source>
      <translation>选择</translation>
    </message>
    <message>
      <source>Draw around points, then click a class, or move, scale or turn their box</source>
      <translation>圈出一些点，然后单击一个类别，或移动、缩放、旋转其外框</translation>
    </message>
    <message>
      <source>Centres</source>
      <translation>聚类中心</translation>
    </message>
    <message>
      <source>Click to place a centre, drag to move it, right-click to remove it</source>
      <translation>单击放置中心，拖动以移动，右键单击以移除</translation>
    </message>
    <message>
      <source>Drag to pan · Rest on a point to see its row · The wheel zooms</source>
      <translation>拖动以平移 · 停在点上可查看该行 · 滚轮缩放</translation>
    </message>
    <message>
      <source>Draw around points to select them</source>
      <translation>圈出一些点以选中它们</translation>
    </message>
    <message>
      <source>Canvas</source>
      <translation>画布</translation>
    </message>
    <message>
      <source>This is for {mode} mode.</source>
      <translation>仅用于“{mode}”模式。</translation>
    </message>
    <message>
      <source>Paste cells or a picture as new data</source>
      <translation>将单元格或图片粘贴为新数据</translation>
    </message>
    <message>
      <source>Read it again</source>
      <translation>重新读取</translation>
    </message>
    <message>
      <source>How the file is read</source>
      <translation>文件的读取方式</translation>
    </message>
    <message>
      <source>Add a filter</source>
      <translation>添加筛选</translation>
    </message>
    <message>
      <source>Cluster by location</source>
      <translation>按位置聚类</translation>
    </message>
    <message>
      <source>Fit these two columns only</source>
      <translation>仅拟合这两列</translation>
    </message>
    <message>
      <source>Fit all features</source>
      <translation>拟合全部特征</translation>
    </message>
    <message>
      <source>Export the picture</source>
      <translation>导出图片</translation>
    </message>
    <message>
      <source>Change what a row stands for</source>
      <translation>更改每行代表什么</translation>
    </message>
    <message>
      <source>This is for a table that you opened.</source>
      <translation>仅用于打开的表格。</translation>
    </message>
    <message>
      <source>This is for a photograph.</source>
      <translation>此功能用于照片。</translation>
    </message>
    <message>
      <source>This is for k-means.</source>
      <translation>此项用于 k-means。</translation>
    </message>
    <message>
      <source>No two features are latitude and longitude.</source>
      <translation>特征中没有纬度和经度。</translation>
    </message>
    <message>
      <source>Only latitude and longitude are fitted.</source>
      <translation>当前只拟合纬度和经度。</translation>
    </message>
    <message>
      <source>In Regression mode, choose the columns on the right.</source>
      <translation>在回归模式下，请在右侧选择列。</translation>
    </message>
    <message>
      <source>No more than two columns are fitted.</source>
      <translation>参与拟合的列不超过两列。</translation>
    </message>
    <message>
      <source>Choose two columns as the axes first.</source>
      <translation>请先选择两列作为坐标轴。</translation>
    </message>
    <message>
      <source>All features are fitted.</source>
      <translation>已在拟合全部特征。</translation>
    </message>
    <message>
      <source>A map needs more than two features.</source>
      <translation>映射图需要两个以上的特征。</translation>
    </message>
    <message>
      <source>Balloons (a picture)</source>
      <translation>热气球（图片）</translation>
    </message>
    <message>
      <source>Filter the rows</source>
      <translation>筛选行</translation>
    </message>
    <message>
      <source>Add a column</source>
      <translation>添加一列</translation>
    </message>
    <message>
      <source>Find {name}</source>
      <translation>查找 {name}</translation>
    </message>
    <message>
      <source>{name} was read again.</source>
      <translation>已重新读取 {name}。</translation>
    </message>
    <message>
      <source>Undo brings them back until you close the scene.</source>
      <translation>关闭场景之前，可用“撤销”恢复这些修改。</translation>
    </message>
    <message>
      <source>Recoloured, at full size…</source>
      <translation>重新着色的图片，原始尺寸…</translation>
    </message>
    <message>
      <source>The run, as a GIF…</source>
      <translation>运行过程，GIF 动画…</translation>
    </message>
    <message>
      <source>The palette…</source>
      <translation>调色板…</translation>
    </message>
    <message>
      <source>The cluster of each pixel…</source>
      <translation>每个像素所属的簇…</translation>
    </message>
    <message>
      <source>Columns</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>There is nothing to undo.</source>
      <translation>没有可撤销的操作。</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>There is nothing to redo.</source>
      <translation>没有可重做的操作。</translation>
    </message>
    <message>
      <source>Select all</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Select none</source>
      <translation>取消选择</translation>
    </message>
    <message>
      <source>Relabel selected</source>
      <translation>更改所选点的标签</translation>
    </message>
    <message>
      <source>Delete selected</source>
      <translation>删除所选点</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>创建副本</translation>
    </message>
    <message>
      <source>Jitter</source>
      <translation>抖动</translation>
    </message>
    <message>
      <source>Add a class</source>
      <translation>添加类别</translation>
    </message>
    <message>
      <source>Edit classes…</source>
      <translation>编辑类别…</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>Points can be moved only where there are exactly two numeric features.</source>
      <translation>只有恰好有两个数值特征时才能移动点。</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Select some points first.</source>
      <translation>请先选择一些点。</translation>
    </message>
    <message>
      <source>There are not so many classes. Add one first.</source>
      <translation>没有这么多类别。请先添加一个。</translation>
    </message>
    <message>
      <source>No class</source>
      <translation>无类别</translation>
    </message>
    <message>
      <source>Class {n}</source>
      <translation>类别 {n}</translation>
    </message>
    <message>
      <source>Nothing is pinned.</source>
      <translation>探针未固定。</translation>
    </message>
    <message>
      <source>Tool</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>Paint with</source>
      <translation>绘制所用类别</translation>
    </message>
    <message>
      <source>Export these rows</source>
      <translation>导出这些行</translation>
    </message>
    <message>
      <source>Exporting {name}…</source>
      <translation>正在导出 {name}…</translation>
    </message>
    <message>
      <source>Copy with results</source>
      <translation>复制数据和结果</translation>
    </message>
    <message>
      <source>Copy data</source>
      <translation>复制数据</translation>
    </message>
    <message>
      <source>The centres</source>
      <translation>各簇中心</translation>
    </message>
    <message>
      <source>The file's own rows, each with the result of its group</source>
      <translation>文件原有的行，各带所属分组的结果</translation>
    </message>
    <message>
      <source>The rows, with their results</source>
      <translation>各行及其结果</translation>
    </message>
    <message>
      <source>The data alone</source>
      <translation>仅数据</translation>
    </message>
    <message>
      <source>Export a report…</source>
      <translation>导出报告…</translation>
    </message>
    <message>
      <source>Code or rule…</source>
      <translation>代码或规则…</translation>
    </message>
    <message>
      <source>Label another file…</source>
      <translation>标注另一个文件…</translation>
    </message>
    <message>
      <source>Table…</source>
      <translation>表格…</translation>
    </message>
    <message>
      <source>Report or slides…</source>
      <translation>报告或幻灯片…</translation>
    </message>
    <message>
      <source>Export with results</source>
      <translation>导出数据和结果</translation>
    </message>
    <message>
      <source>Export a report</source>
      <translation>导出报告</translation>
    </message>
    <message>
      <source>Export code</source>
      <translation>导出代码</translation>
    </message>
    <message>
      <source>Copying…</source>
      <translation>正在复制…</translation>
    </message>
    <message>
      <source>Label another file</source>
      <translation>标注另一个文件</translation>
    </message>
    <message>
      <source>The listed rows, in this order</source>
      <translation>列出的行，按当前顺序</translation>
    </message>
    <message>
      <source>Open it</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>The rows are the file's own.</source>
      <translation>当前就是文件原有的行。</translation>
    </message>
    <message>
      <source>Export centres</source>
      <translation>导出聚类中心</translation>
    </message>
    <message>
      <source>Export data</source>
      <translation>导出数据</translation>
    </message>
    <message>
      <source>Quote real rows in a report</source>
      <translation>在报告中引用真实的行</translation>
    </message>
    <message>
      <source>Keep formula-like text verbatim</source>
      <translation>原样保留形似公式的文本</translation>
    </message>
    <message>
      <source>The clipboard takes up to {limit:,} cells. Export this table to a file.</source>
      <translation>剪贴板最多容纳 {limit:,} 个单元格。请将此表格导出为文件。</translation>
    </message>
    <message>
      <source>Label it anyway</source>
      <translation>仍然标注</translation>
    </message>
    <message>
      <source>Labelling {name}…</source>
      <translation>正在标注 {name}…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Copied.</source>
      <translation>已复制。</translation>
    </message>
    <message>
      <source>Copied the selection.</source>
      <translation>已复制所选内容。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Export a table</source>
      <translation>导出表格</translation>
    </message>
    <message>
      <source>Nothing was exported.</source>
      <translation>未导出任何内容。</translation>
    </message>
    <message>
      <source>Export a figure</source>
      <translation>导出插图</translation>
    </message>
    <message>
      <source>Drawing the figure…</source>
      <translation>正在绘制插图…</translation>
    </message>
    <message>
      <source>Figure or animation…</source>
      <translation>图形或动画…</translation>
    </message>
    <message>
      <source>Animation…</source>
      <translation>动画…</translation>
    </message>
    <message>
      <source>Copy the figure</source>
      <translation>复制插图</translation>
    </message>
    <message>
      <source>Export the chart</source>
      <translation>导出图表</translation>
    </message>
    <message>
      <source>There are no steps to play.</source>
      <translation>没有可播放的步骤。</translation>
    </message>
    <message>
      <source>Height</source>
      <translation>高度</translation>
    </message>
    <message>
      <source>Legend</source>
      <translation>图例</translation>
    </message>
    <message>
      <source>Caption</source>
      <translation>图注</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>{name}…</source>
      <translation>{name}…</translation>
    </message>
    <message>
      <source>Export the chart…</source>
      <translation>导出图表…</translation>
    </message>
    <message>
      <source>Copy the chart</source>
      <translation>复制图表</translation>
    </message>
    <message>
      <source>Pixels</source>
      <translation>像素</translation>
    </message>
    <message>
      <source>Export an animation</source>
      <translation>导出动画</translation>
    </message>
    <message>
      <source>The figure is on the clipboard.</source>
      <translation>插图已复制到剪贴板。</translation>
    </message>
    <message>
      <source>{name} ({time})</source>
      <translation>{name}（{time}）</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save as…</source>
      <translation>另存为…</translation>
    </message>
    <message>
      <source>Clear this list</source>
      <translation>清空此列表</translation>
    </message>
    <message>
      <source>Discard all…</source>
      <translation>全部丢弃…</translation>
    </message>
    <message>
      <source>Open recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>Recover</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>New</source>
      <translation>新建</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Samples</source>
      <translation>示例数据</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Open this scene paused</source>
      <translation>打开此场景时暂停</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>Nearfield stopped before {work} was saved. It is kept under File &gt; Recover.</source>
      <translation>Nearfield 在保存 {work} 之前意外退出。可在“文件 &gt; 恢复”中找回。</translation>
    </message>
    <message>
      <source>Discard recovered work</source>
      <translation>丢弃待恢复的内容</translation>
    </message>
    <message>
      <source>Discard this unsaved work for good?</source>
      <translation>要永久丢弃这些未保存的内容吗？</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>{name} – {folder}</source>
      <translation>{name} – {folder}</translation>
    </message>
    <message>
      <source>No recent files</source>
      <translation>没有最近打开的文件</translation>
    </message>
    <message>
      <source>Nothing to recover</source>
      <translation>没有可恢复的内容</translation>
    </message>
    <message>
      <source>Choose size and noise…</source>
      <translation>选择点数和噪声…</translation>
    </message>
    <message>
      <source>Discard</source>
      <translation>丢弃</translation>
    </message>
    <message>
      <source>Add to the application menu</source>
      <translation>添加到应用程序菜单</translation>
    </message>
    <message>
      <source>Paint points or open a table, and watch k-means and k-nearest neighbours run.</source>
      <translation>绘制点或打开表格，观看 k 均值和 k 近邻算法的运行过程。</translation>
    </message>
    <message>
      <source>Alt opens the menus. Tab moves through the controls, and Enter presses one.</source>
      <translation>按 Alt 打开菜单。按 Tab 在控件间切换，按 Enter 按下当前控件。</translation>
    </message>
    <message>
      <source>Manual</source>
      <translation>手册（英文）</translation>
    </message>
    <message>
      <source>Keyboard shortcuts</source>
      <translation>键盘快捷键</translation>
    </message>
    <message>
      <source>About Nearfield</source>
      <translation>关于 Nearfield</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>Nearfield is now in the application menu, and opens .nearfield files.</source>
      <translation>Nearfield 已添加到应用程序菜单，并已关联 .nearfield 文件。</translation>
    </message>
    <message>
      <source>Adding Nearfield to the menu…</source>
      <translation>正在将 Nearfield 添加到菜单…</translation>
    </message>
    <message>
      <source>Version {number}</source>
      <translation>版本 {number}</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>This is for Linux.</source>
      <translation>仅用于 Linux。</translation>
    </message>
    <message>
      <source>This is the last lesson.</source>
      <translation>这已是最后一课。</translation>
    </message>
    <message>
      <source>This is the first lesson.</source>
      <translation>这已是第一课。</translation>
    </message>
    <message>
      <source>Objective in each round</source>
      <translation>每一轮的目标函数</translation>
    </message>
    <message>
      <source>Score against k</source>
      <translation>得分随 k 的变化</translation>
    </message>
    <message>
      <source>Try 100 starts</source>
      <translation>试 100 次初始化</translation>
    </message>
    <message>
      <source>Open a lesson or a saved scene first.</source>
      <translation>请先打开一节课程或一个已保存的场景。</translation>
    </message>
    <message>
      <source>Open a folder of scenes</source>
      <translation>打开场景文件夹</translation>
    </message>
    <message>
      <source>Opening {name}…</source>
      <translation>正在打开 {name}…</translation>
    </message>
    <message>
      <source>Lesson gallery…</source>
      <translation>课程库…</translation>
    </message>
    <message>
      <source>Lessons</source>
      <translation>课程</translation>
    </message>
    <message>
      <source>Open a folder of scenes…</source>
      <translation>打开场景文件夹…</translation>
    </message>
    <message>
      <source>Next lesson</source>
      <translation>下一课</translation>
    </message>
    <message>
      <source>Previous lesson</source>
      <translation>上一课</translation>
    </message>
    <message>
      <source>Next step or lesson</source>
      <translation>下一步或下一课</translation>
    </message>
    <message>
      <source>Previous step or lesson</source>
      <translation>上一步或上一课</translation>
    </message>
    <message>
      <source>Write notes for this scene…</source>
      <translation>为此场景写笔记…</translation>
    </message>
    <message>
      <source>Show the notes</source>
      <translation>显示笔记</translation>
    </message>
    <message>
      <source>Chart beside the points</source>
      <translation>点图旁的图表</translation>
    </message>
    <message>
      <source>&amp;Lessons</source>
      <translation>课程(&amp;L)</translation>
    </message>
    <message>
      <source>Notes are Markdown, shown beside the canvas and saved with the scene. A line like this one makes a button:  [Try k = 4](try:kmeans.k=4)</source>
      <translation>笔记使用 Markdown，显示在画布旁，并随场景保存。像下面这样的一行会生成按钮：  [Try k = 4](try:kmeans.k=4)</translation>
    </message>
    <message>
      <source>This scene has no notes.</source>
      <translation>此场景没有笔记。</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>笔记</translation>
    </message>
    <message>
      <source>Edit the notes</source>
      <translation>编辑笔记</translation>
    </message>
    <message>
      <source>No chart</source>
      <translation>不显示图表</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>{name} holds no scenes.</source>
      <translation>{name} 中没有场景。</translation>
    </message>
    <message>
      <source>Go to a lesson</source>
      <translation>转到课程</translation>
    </message>
    <message>
      <source>Packed tables</source>
      <translation>压缩的表格</translation>
    </message>
    <message>
      <source>Pasted picture</source>
      <translation>粘贴的图片</translation>
    </message>
    <message>
      <source>Choose how to read it…</source>
      <translation>选择读取方式…</translation>
    </message>
    <message>
      <source>Tables, photographs and scenes</source>
      <translation>表格、照片和场景</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>Generate a sample</source>
      <translation>生成示例数据</translation>
    </message>
    <message>
      <source>There is nothing to paste. Copy some cells first.</source>
      <translation>没有可粘贴的内容。请先复制一些单元格。</translation>
    </message>
    <message>
      <source>Photographs</source>
      <translation>照片</translation>
    </message>
    <message>
      <source>Scenes</source>
      <translation>场景</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>数据点</translation>
    </message>
    <message>
      <source>Generate</source>
      <translation>生成</translation>
    </message>
    <message>
      <source>Play or pause</source>
      <translation>播放或暂停</translation>
    </message>
    <message>
      <source>Step forward</source>
      <translation>前进一步</translation>
    </message>
    <message>
      <source>Step back</source>
      <translation>后退一步</translation>
    </message>
    <message>
      <source>To the start</source>
      <translation>跳到开头</translation>
    </message>
    <message>
      <source>To the end</source>
      <translation>跳到结尾</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Type the starting centres…</source>
      <translation>输入初始中心…</translation>
    </message>
    <message>
      <source>Show the working</source>
      <translation>显示计算过程</translation>
    </message>
    <message>
      <source>Pause at the start</source>
      <translation>在开头暂停</translation>
    </message>
    <message>
      <source>Cancel the work under way</source>
      <translation>取消当前任务</translation>
    </message>
    <message>
      <source>&amp;Run</source>
      <translation>运行(&amp;R)</translation>
    </message>
    <message>
      <source>Put each centre on a line, as a point's name or as a place ({names}). This also sets k.</source>
      <translation>每行写一个中心，可以是点的名称，也可以是位置（{names}）。k 随之确定。</translation>
    </message>
    <message>
      <source>{times:g}×</source>
      <translation>{times:g}×</translation>
    </message>
    <message>
      <source>Add some points first.</source>
      <translation>请先添加一些点。</translation>
    </message>
    <message>
      <source>Starting centres</source>
      <translation>初始中心</translation>
    </message>
    <message>
      <source>Type the starting centres</source>
      <translation>输入初始中心</translation>
    </message>
    <message>
      <source>Start from these</source>
      <translation>从这些中心开始</translation>
    </message>
    <message>
      <source>Save a copy to keep both. If you replace the file, those changes are lost.</source>
      <translation>保存副本可同时保留两者。若替换该文件，那些更改将丢失。</translation>
    </message>
    <message>
      <source>Save the scene</source>
      <translation>保存场景</translation>
    </message>
    <message>
      <source>Saving {name}…</source>
      <translation>正在保存 {name}…</translation>
    </message>
    <message>
      <source>Save your work on {name}?</source>
      <translation>要保存在 {name} 上所做的工作吗？</translation>
    </message>
    <message>
      <source>Another window or program has changed {name} since you last opened or saved it.</source>
      <translation>自您上次打开或保存以来，{name} 已被另一个窗口或程序更改。</translation>
    </message>
    <message>
      <source>If you discard it, it is lost.</source>
      <translation>放弃后将无法找回。</translation>
    </message>
    <message>
      <source>Saved {name}.</source>
      <translation>已保存 {name}。</translation>
    </message>
    <message>
      <source>The window will close when the work under way is done.</source>
      <translation>当前任务完成后，窗口将关闭。</translation>
    </message>
    <message>
      <source>Save a copy…</source>
      <translation>保存副本…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Unsaved changes</source>
      <translation>未保存的更改</translation>
    </message>
    <message>
      <source>The file has changed</source>
      <translation>文件已被更改</translation>
    </message>
    <message>
      <source>Regions</source>
      <translation>区域</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>对比</translation>
    </message>
    <message>
      <source>Switch to the other half</source>
      <translation>切换到另一半</translation>
    </message>
    <message>
      <source>Present</source>
      <translation>演示</translation>
    </message>
    <message>
      <source>Settings and results</source>
      <translation>设置与结果</translation>
    </message>
    <message>
      <source>Axes…</source>
      <translation>坐标轴…</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>One axis may show more than you ask for, so that a circle stays round.</source>
      <translation>为使圆形不变形，某条坐标轴显示的范围可能比设定的更大。</translation>
    </message>
    <message>
      <source>A map has no regions.</source>
      <translation>映射图没有区域。</translation>
    </message>
    <message>
      <source>Esc leaves · Page Up and Page Down step · S shows the settings</source>
      <translation>Esc 退出 · Page Up 和 Page Down 单步 · S 显示设置</translation>
    </message>
    <message>
      <source>Axes</source>
      <translation>坐标轴</translation>
    </message>
    <message>
      <source>Set the axes</source>
      <translation>设置坐标轴</translation>
    </message>
    <message>
      <source>Axes can be renamed where there are just two features.</source>
      <translation>只有两个特征时才能重命名坐标轴。</translation>
    </message>
    <message>
      <source>Filters and groups go by these names. Remove them to rename an axis.</source>
      <translation>筛选和分组依赖这些名称。请先移除它们，再重命名坐标轴。</translation>
    </message>
    <message>
      <source>Each range must run from a smaller number to a larger one.</source>
      <translation>每个范围的起点都须小于终点。</translation>
    </message>
    <message>
      <source>Switch mode</source>
      <translation>切换模式</translation>
    </message>
    <message>
      <source>The language changes when Nearfield next starts.</source>
      <translation>语言将在下次启动 Nearfield 时切换。</translation>
    </message>
    <message>
      <source>Fit to the data</source>
      <translation>显示全部数据</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Appearance</source>
      <translation>外观</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言 (Language)</translation>
    </message>
    <message>
      <source>Horizontal</source>
      <translation>横轴</translation>
    </message>
    <message>
      <source>Vertical</source>
      <translation>纵轴</translation>
    </message>
    <message>
      <source>Write each limit as a number, such as 2.5 or -1e6.</source>
      <translation>请用数字填写范围，例如 2.5 或 -1e6。</translation>
    </message>
    <message>
      <source>This is for comparing.</source>
      <translation>仅在对比时可用。</translation>
    </message>
    <message>
      <source>Grid, with snapping</source>
      <translation>网格与吸附</translation>
    </message>
    <message>
      <source>Names of points</source>
      <translation>点的名称</translation>
    </message>
    <message>
      <source>Trails</source>
      <translation>轨迹</translation>
    </message>
    <message>
      <source>Membership lines</source>
      <translation>归属连线</translation>
    </message>
    <message>
      <source>Contours of equal distance</source>
      <translation>等距线</translation>
    </message>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Delete {name}</source>
      <translation>删除 {name}</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Edit classes</source>
      <translation>编辑类别</translation>
    </message>
    <message>
      <source>Choose a colour</source>
      <translation>选择颜色</translation>
    </message>
    <message>
      <source>Delete this class. Its points stay, unlabelled.</source>
      <translation>删除此类别。它的点会保留，变为无标签。</translation>
    </message>
    <message>
      <source>&amp;Look in:</source>
      <translation>位置(&amp;L)：</translation>
    </message>
    <message>
      <source>Files of &amp;type:</source>
      <translation>文件类型(&amp;T)：</translation>
    </message>
    <message>
      <source>Contents</source>
      <translation>目录</translation>
    </message>
    <message>
      <source>Western European (Windows)</source>
      <translation>西欧（Windows）</translation>
    </message>
    <message>
      <source>Western European (Mac)</source>
      <translation>西欧（Mac）</translation>
    </message>
    <message>
      <source>Western European (DOS)</source>
      <translation>西欧（DOS）</translation>
    </message>
    <message>
      <source>Central European (Windows)</source>
      <translation>中欧（Windows）</translation>
    </message>
    <message>
      <source>Central European (ISO)</source>
      <translation>中欧（ISO）</translation>
    </message>
    <message>
      <source>Baltic</source>
      <translation>波罗的海文</translation>
    </message>
    <message>
      <source>Cyrillic (Windows)</source>
      <translation>西里尔文（Windows）</translation>
    </message>
    <message>
      <source>Cyrillic (KOI8-R)</source>
      <translation>西里尔文（KOI8-R）</translation>
    </message>
    <message>
      <source>Greek</source>
      <translation>希腊文</translation>
    </message>
    <message>
      <source>Turkish</source>
      <translation>土耳其文</translation>
    </message>
    <message>
      <source>Hebrew</source>
      <translation>希伯来文</translation>
    </message>
    <message>
      <source>Arabic</source>
      <translation>阿拉伯文</translation>
    </message>
    <message>
      <source>Thai</source>
      <translation>泰文</translation>
    </message>
    <message>
      <source>Vietnamese</source>
      <translation>越南文</translation>
    </message>
    <message>
      <source>Simplified Chinese (GBK)</source>
      <translation>简体中文（GBK）</translation>
    </message>
    <message>
      <source>Traditional Chinese (Big5)</source>
      <translation>繁体中文（Big5）</translation>
    </message>
    <message>
      <source>Japanese (Shift JIS)</source>
      <translation>日文（Shift JIS）</translation>
    </message>
    <message>
      <source>Japanese (EUC)</source>
      <translation>日文（EUC）</translation>
    </message>
    <message>
      <source>Korean</source>
      <translation>韩文</translation>
    </message>
    <message>
      <source>Sheet</source>
      <translation>工作表</translation>
    </message>
    <message>
      <source>Other sheets</source>
      <translation>其他工作表</translation>
    </message>
    <message>
      <source>Encoding</source>
      <translation>编码</translation>
    </message>
    <message>
      <source>Separator</source>
      <translation>分隔符</translation>
    </message>
    <message>
      <source>Decimal mark</source>
      <translation>小数点</translation>
    </message>
    <message>
      <source>First row</source>
      <translation>第一行</translation>
    </message>
    <message>
      <source>Lines to skip</source>
      <translation>跳过的行数</translation>
    </message>
    <message>
      <source>Totals and units</source>
      <translation>合计与单位</translation>
    </message>
    <message>
      <source>Reading {name}…</source>
      <translation>正在读取 {name}…</translation>
    </message>
    <message>
      <source>Stack those like it</source>
      <translation>合并同类工作表</translation>
    </message>
    <message>
      <source>Colon</source>
      <translation>冒号</translation>
    </message>
    <message>
      <source>Dot</source>
      <translation>句点</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>列名</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Keep as rows</source>
      <translation>保留为数据行</translation>
    </message>
    <message>
      <source>Guess</source>
      <translation>自动识别</translation>
    </message>
    <message>
      <source>Guess: {what}</source>
      <translation>自动识别：{what}</translation>
    </message>
    <message>
      <source>How {name} is read</source>
      <translation>{name} 的读取方式</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>This kind of table has no such choice.</source>
      <translation>此类表格没有这个选项。</translation>
    </message>
    <message>
      <source>A value, or nothing for missing</source>
      <translation>输入一个值，留空表示缺失</translation>
    </message>
    <message>
      <source>2016, 2016-03 or 2016-03-31</source>
      <translation>2016、2016-03 或 2016-03-31</translation>
    </message>
    <message>
      <source>Keep only some rows</source>
      <translation>只保留部分行</translation>
    </message>
    <message>
      <source>Condition</source>
      <translation>条件</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>取值</translation>
    </message>
    <message>
      <source>Tick at least one value.</source>
      <translation>请至少勾选一个值。</translation>
    </message>
    <message>
      <source>Summed up as</source>
      <translation>汇总方式</translation>
    </message>
    <message>
      <source>Find a value</source>
      <translation>查找值</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>(missing)</source>
      <translation>（缺失）</translation>
    </message>
    <message>
      <source>PNG image</source>
      <translation>PNG 图像</translation>
    </message>
    <message>
      <source>SVG drawing</source>
      <translation>SVG 矢量图</translation>
    </message>
    <message>
      <source>PDF</source>
      <translation>PDF</translation>
    </message>
    <message>
      <source>End the name with one of: {choices}.</source>
      <translation>请使用以下扩展名之一：{choices}。</translation>
    </message>
    <message>
      <source>There are no steps to animate. Use k-means mode, or show a search in KNN.</source>
      <translation>没有可制成动画的步骤。请使用 k 均值模式，或在 KNN 中显示搜索过程。</translation>
    </message>
    <message>
      <source>Features: {n:,}</source>
      <translation>{n:,} 个特征</translation>
    </message>
    <message>
      <source>Coloured by “{name}”</source>
      <translation>按“{name}”着色</translation>
    </message>
    <message>
      <source>Tuned</source>
      <translation>已调优</translation>
    </message>
    <message>
      <source>Learn a distance under which like answers lie together, and choose k and the weights. A setting that you change stays as you set it.</source>
      <translation>学习一种让相同答案彼此靠近的距离，并选择 k 和权重。你改过的设置会保持不变。</translation>
    </message>
    <message>
      <source>How far the weights reach, as a distance after scaling. Enter 0 to suit the data.</source>
      <translation>权重的作用范围，以缩放后的距离计。输入 0 则按数据自动确定。</translation>
    </message>
    <message>
      <source>Watch it learn</source>
      <translation>观看学习</translation>
    </message>
    <message>
      <source>Play how the rows move as the distance is learned.</source>
      <translation>播放学习距离时各行如何移动。</translation>
    </message>
    <message>
      <source>Show the folds</source>
      <translation>显示各折</translation>
    </message>
    <message>
      <source>Step through the folds of the cross-validation on the timeline.</source>
      <translation>在时间轴上逐折查看交叉验证。</translation>
    </message>
    <message>
      <source>The timeline shows the search.</source>
      <translation>时间轴正在显示搜索过程。</translation>
    </message>
    <message>
      <source>The timeline shows the learning.</source>
      <translation>时间轴正在显示学习过程。</translation>
    </message>
    <message>
      <source>One close column is enough to be near, so the ball is a cross without end.</source>
      <translation>只要有一列接近就算近，所以单位球是一个无限延伸的十字。</translation>
    </message>
    <message>
      <source>Turn clusters into classes</source>
      <translation>将簇转为类别</translation>
    </message>
    <message>
      <source>k = {k}</source>
      <translation>k = {k}</translation>
    </message>
    <message>
      <source>Tune every setting</source>
      <translation>调优所有设置</translation>
    </message>
    <message>
      <source>The unit ball: every place on it is equally far from its middle.</source>
      <translation>单位球：其上每个位置到球心的距离都相等。</translation>
    </message>
    <message>
      <source>Only the angle from the origin counts, so what is near is a wedge.</source>
      <translation>只看相对于原点的角度，所以邻近的区域是一个扇形。</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>Power p</source>
      <translation>幂次 p</translation>
    </message>
    <message>
      <source>Negative p is not a true distance.</source>
      <translation>p 为负时不是真正的距离。</translation>
    </message>
    <message>
      <source>The features are not latitude and longitude.</source>
      <translation>特征不是纬度和经度。</translation>
    </message>
    <message>
      <source>p cannot be between −0.1 and 0.1.</source>
      <translation>p 不能介于 −0.1 和 0.1 之间。</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>What tuning found</source>
      <translation>调优结果</translation>
    </message>
    <message>
      <source>Set by you: {names}</source>
      <translation>由你设定：{names}</translation>
    </message>
    <message>
      <source>The plain distance did best.</source>
      <translation>普通距离效果最好。</translation>
    </message>
    <message>
      <source>Learned, mostly from {names}</source>
      <translation>已学习，主要依据 {names}</translation>
    </message>
    <message>
      <source>Auto</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Unit ball</source>
      <translation>单位球</translation>
    </message>
    <message>
      <source>One equal coordinate is enough to make it 0.</source>
      <translation>只要有一个坐标相同，距离就为 0。</translation>
    </message>
    <message>
      <source>The clusters changed meanwhile. Try again.</source>
      <translation>簇在此期间已改变。请重试。</translation>
    </message>
    <message>
      <source>Tuning…</source>
      <translation>正在调优…</translation>
    </message>
    <message>
      <source>Not tuned.</source>
      <translation>尚未调优。</translation>
    </message>
    <message>
      <source>p</source>
      <translation>p</translation>
    </message>
    <message>
      <source>Converged</source>
      <translation>已收敛</translation>
    </message>
    <message>
      <source>Batch limit</source>
      <translation>批数上限</translation>
    </message>
    <message>
      <source>Cycle</source>
      <translation>出现循环</translation>
    </message>
    <message>
      <source>Picks</source>
      <translation>选取中心</translation>
    </message>
    <message>
      <source>Competition</source>
      <translation>竞争</translation>
    </message>
    <message>
      <source>Assign and move</source>
      <translation>分配与移动</translation>
    </message>
    <message>
      <source>Batches</source>
      <translation>分批更新</translation>
    </message>
    <message>
      <source>Swaps</source>
      <translation>交换</translation>
    </message>
    <message>
      <source>Objective {objective} · Rounds: {rounds} · Distances: {distances:,}</source>
      <translation>目标值 {objective} · {rounds} 轮 · 距离计算 {distances:,} 次</translation>
    </message>
    <message>
      <source>k-means</source>
      <translation>k 均值</translation>
    </message>
    <message>
      <source>Survivors</source>
      <translation>幸存的中心</translation>
    </message>
    <message>
      <source>Agreement with the classes: {x} of 1</source>
      <translation>与类别的一致度：{x}（最高为 1）</translation>
    </message>
    <message>
      <source>Rounds: {rounds}</source>
      <translation>轮数：{rounds}</translation>
    </message>
    <message>
      <source>Random points: {n} of {tried} reach the best</source>
      <translation>随机样本点：{tried} 次中有 {n} 次达到最优</translation>
    </message>
    <message>
      <source>k-means++: {n} of {tried} reach the best</source>
      <translation>k-means++：{tried} 次中有 {n} 次达到最优</translation>
    </message>
    <message>
      <source>Sizes of the groups</source>
      <translation>各组的大小</translation>
    </message>
    <message>
      <source>Value of the objective</source>
      <translation>目标函数值</translation>
    </message>
    <message>
      <source>Objective</source>
      <translation>目标函数</translation>
    </message>
    <message>
      <source>Turn into classes for KNN</source>
      <translation>转为类别供 KNN 使用</translation>
    </message>
    <message>
      <source>Label each point with its cluster. Any known classes stay as a column.</source>
      <translation>以所属的簇作为每个点的标签。原有类别保留为一列。</translation>
    </message>
    <message>
      <source>Distances saved this round: {share:.0%}</source>
      <translation>本轮省去的距离计算：{share:.0%}</translation>
    </message>
    <message>
      <source>Final objectives of 100 starts</source>
      <translation>100 次初始化的最终目标函数值</translation>
    </message>
    <message>
      <source>Final objective</source>
      <translation>最终目标函数值</translation>
    </message>
    <message>
      <source>Trying 100 starts…</source>
      <translation>正在试 100 次初始化…</translation>
    </message>
    <message>
      <source>Click a bar to play one of its starts.</source>
      <translation>点击一根柱子，播放其中的一次运行。</translation>
    </message>
    <message>
      <source>Show a run</source>
      <translation>显示某次运行</translation>
    </message>
    <message>
      <source>{objective}, estimated</source>
      <translation>{objective}（估计值）</translation>
    </message>
    <message>
      <source>Batch</source>
      <translation>批次</translation>
    </message>
    <message>
      <source>Round</source>
      <translation>轮次</translation>
    </message>
    <message>
      <source>Start again</source>
      <translation>重新开始</translation>
    </message>
    <message>
      <source>Pick k points at random</source>
      <translation>随机选出 k 个点</translation>
    </message>
    <message>
      <source>Put k centres anywhere</source>
      <translation>在任意位置放 k 个中心</translation>
    </message>
    <message>
      <source>Place k centres by hand</source>
      <translation>手动放置 k 个中心</translation>
    </message>
    <message>
      <source>Keep the centres before the edit</source>
      <translation>沿用编辑前的中心</translation>
    </message>
    <message>
      <source>Move each to its points’ mean</source>
      <translation>把每个中心移到其各点的均值</translation>
    </message>
    <message>
      <source>Move each to its points’ median</source>
      <translation>把每个中心移到其各点的中位数</translation>
    </message>
    <message>
      <source>Move each to its points’ midrange</source>
      <translation>把每个中心移到其各点范围的中点</translation>
    </message>
    <message>
      <source>The same seed always gives the same run.</source>
      <translation>随机种子相同，运行过程就相同。</translation>
    </message>
    <message>
      <source>Escape local optima: after k-means stops, move centres to where they help more.</source>
      <translation>跳出局部最优：k 均值停止后，把中心移到更有用的位置。</translation>
    </message>
    <message>
      <source>Make this many runs from different starts, and keep the best.</source>
      <translation>从不同的初始中心运行这么多次，保留最好的一次。</translation>
    </message>
    <message>
      <source>Stop after this many rounds. For mini-batch, it is the number of batches.</source>
      <translation>达到此轮数后停止。对小批量算法而言是批数。</translation>
    </message>
    <message>
      <source>Stop when a round lowers the objective by less than this share: 0.01 is 1%.</source>
      <translation>某一轮目标函数值的降幅小于此比例时停止：0.01 即 1%。</translation>
    </message>
    <message>
      <source>Points in each batch.</source>
      <translation>每批的点数。</translation>
    </message>
    <message>
      <source>An edit of the points lets the run go on. Choose a start, or start again.</source>
      <translation>编辑点之后，运行会接着进行。请选择一种初始化方式，或重新开始。</translation>
    </message>
    <message>
      <source>Give each point to its nearest</source>
      <translation>把每个点归入最近的中心</translation>
    </message>
    <message>
      <source>Repeat until nothing changes</source>
      <translation>重复，直到不再变化</translation>
    </message>
    <message>
      <source>Pick k centres, far apart</source>
      <translation>选出 k 个相距较远的中心</translation>
    </message>
    <message>
      <source>Let k centres compete for points</source>
      <translation>让 k 个中心争夺各点</translation>
    </message>
    <message>
      <source>Centres placed by hand give only one start.</source>
      <translation>手动放置的中心只有一种初始状态。</translation>
    </message>
    <message>
      <source>Only the mini-batch algorithm has batches.</source>
      <translation>只有小批量算法才分批。</translation>
    </message>
    <message>
      <source>Repeat, then refine</source>
      <translation>重复，然后精调</translation>
    </message>
    <message>
      <source>Move each toward its batch points</source>
      <translation>把每个中心移向其本批的点</translation>
    </message>
    <message>
      <source>Centres that survived the competition: {n} of {k}.</source>
      <translation>{k} 个中心里有 {n} 个在竞争中存活。</translation>
    </message>
    <message>
      <source>Suggest</source>
      <translation>推荐</translation>
    </message>
    <message>
      <source>Try each k, and recommend one</source>
      <translation>逐个尝试 k，并推荐一个</translation>
    </message>
    <message>
      <source>Give a random batch to its nearest</source>
      <translation>把随机一批点归入最近的中心</translation>
    </message>
    <message>
      <source>Repeat for each batch</source>
      <translation>对每一批重复</translation>
    </message>
    <message>
      <source>Swap one with a better point</source>
      <translation>把一个中心换成更好的点</translation>
    </message>
    <message>
      <source>Move each to its points’ middle</source>
      <translation>把每个中心移到其各点的中间</translation>
    </message>
    <message>
      <source>No centre was driven out. Raise k to see if there are more groups.</source>
      <translation>没有中心被逐出。增大 k，看看是否还有更多的组。</translation>
    </message>
    <message>
      <source>Keep the survivors</source>
      <translation>保留存活的中心</translation>
    </message>
    <message>
      <source>Centre in use</source>
      <translation>当前使用的中心</translation>
    </message>
    <message>
      <source>The algorithm</source>
      <translation>算法步骤</translation>
    </message>
    <message>
      <source>Use k = {k}</source>
      <translation>使用 k = {k}</translation>
    </message>
    <message>
      <source>A circle's area shows “{name}”</source>
      <translation>圆的面积表示“{name}”</translation>
    </message>
    <message>
      <source>Dashed: not measured</source>
      <translation>虚线：未计算</translation>
    </message>
    <message>
      <source>Hollow: that centre when last measured</source>
      <translation>空心：上次计算时的该中心</translation>
    </message>
    <message>
      <source>Skipped</source>
      <translation>已跳过</translation>
    </message>
    <message>
      <source>Faint: skipped, as their bounds prove that they stay</source>
      <translation>浅色点：上下界表明它们不会换簇，已跳过</translation>
    </message>
    <message>
      <source>Batches and skipped points show up to {n:,} rows</source>
      <translation>不超过 {n:,} 行时才显示批次和跳过的点</translation>
    </message>
    <message>
      <source>The stronger a point, the likelier it is to be picked next</source>
      <translation>点的颜色越浓，越可能被选为下一个中心</translation>
    </message>
    <message>
      <source>In colour: this batch</source>
      <translation>彩色点：本批</translation>
    </message>
    <message>
      <source>Solid: this batch</source>
      <translation>实色点：本批</translation>
    </message>
    <message>
      <source>Silhouette at each k</source>
      <translation>各 k 的轮廓系数</translation>
    </message>
    <message>
      <source>How far apart the groups are. Look for a peak.</source>
      <translation>各组分得有多开。请找峰值。</translation>
    </message>
    <message>
      <source>Stability at each k</source>
      <translation>各 k 的稳定性</translation>
    </message>
    <message>
      <source>How well the least steady group comes back. Above the line is stable.</source>
      <translation>最不稳定的一组重现得如何。高于虚线即为稳定。</translation>
    </message>
    <message>
      <source>Gap</source>
      <translation>间隙</translation>
    </message>
    <message>
      <source>How much tighter the groups are than in evenly spread points.</source>
      <translation>各组比均匀散布的点紧密多少。</translation>
    </message>
    <message>
      <source>There are no points to cluster.</source>
      <translation>没有可聚类的点。</translation>
    </message>
    <message>
      <source>Choosing k</source>
      <translation>如何选择 k</translation>
    </message>
    <message>
      <source>Largest k to try</source>
      <translation>尝试的最大 k</translation>
    </message>
    <message>
      <source>Close the suggestion</source>
      <translation>关闭推荐</translation>
    </message>
    <message>
      <source>Waiting for the edit to end…</source>
      <translation>正在等待编辑结束…</translation>
    </message>
    <message>
      <source>Choose k</source>
      <translation>选择 k</translation>
    </message>
    <message>
      <source>Recommendation</source>
      <translation>推荐结果</translation>
    </message>
    <message>
      <source>Try k up to</source>
      <translation>k 最大试到</translation>
    </message>
    <message>
      <source>On a sample of {n:,} rows</source>
      <translation>基于 {n:,} 行抽样</translation>
    </message>
    <message>
      <source>KNN</source>
      <translation>KNN</translation>
    </message>
    <message>
      <source>Cross-validated accuracy</source>
      <translation>交叉验证准确率</translation>
    </message>
    <message>
      <source>Brute force has no tree: it measures every point.</source>
      <translation>暴力搜索不使用树，而是计算到每个点的距离。</translation>
    </message>
    <message>
      <source>A rare class's votes count for more, so that more of its rows are found.</source>
      <translation>稀有类别的票数权重更大，从而找出更多该类别的行。</translation>
    </message>
    <message>
      <source>Scored on</source>
      <translation>评分方式</translation>
    </message>
    <message>
      <source>Each class is spread evenly over the folds. All that is learned is learned in each.</source>
      <translation>每个类别均匀分布在各折中。所有学习都在每一折内重新进行。</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>All find the same neighbours.</source>
      <translation>各种方法找到的近邻相同。</translation>
    </message>
    <message>
      <source>Leaf size</source>
      <translation>叶结点大小</translation>
    </message>
    <message>
      <source>The most points in a leaf.</source>
      <translation>每个叶结点最多容纳的点数。</translation>
    </message>
    <message>
      <source>Show the search</source>
      <translation>显示搜索过程</translation>
    </message>
    <message>
      <source>Draw the tree, and step through the search for the pinned probe.</source>
      <translation>画出树，并逐步演示为固定的探针搜索近邻的过程。</translation>
    </message>
    <message>
      <source>Shade by margin</source>
      <translation>按票差着色</translation>
    </message>
    <message>
      <source>The closer the vote, the paler the region.</source>
      <translation>票数越接近，区域颜色越浅。</translation>
    </message>
    <message>
      <source>Ring errors</source>
      <translation>圈出错分点</translation>
    </message>
    <message>
      <source>Ring each labelled point whose neighbours, without it, vote for another class.</source>
      <translation>不计自身时，近邻投给其他类别的有标签点会被圈出。</translation>
    </message>
    <message>
      <source>The regions are switched off in the View menu.</source>
      <translation>区域已在“视图”菜单中关闭。</translation>
    </message>
    <message>
      <source>Use the clusters as classes</source>
      <translation>把簇用作类别</translation>
    </message>
    <message>
      <source>Or label a few rows yourself</source>
      <translation>或者自己标注几行</translation>
    </message>
    <message>
      <source>Accuracy {accuracy:.1%} · Distances for the pin: {distances:,}</source>
      <translation>准确率 {accuracy:.1%} · 探针的距离计算 {distances:,} 次</translation>
    </message>
    <message>
      <source>Hover with the Move tool to see the neighbours vote. Click to pin the probe.</source>
      <translation>用移动工具悬停，查看近邻投票。单击可固定探针。</translation>
    </message>
    <message>
      <source>Accuracy {accuracy:.1%}</source>
      <translation>准确率 {accuracy:.1%}</translation>
    </message>
    <message>
      <source>Draw on the pad, or hover over a point with the Move tool, to see the neighbours vote.</source>
      <translation>在手写板上书写，或用移动工具悬停在某个点上，查看近邻投票。</translation>
    </message>
    <message>
      <source>Hover over a point with the Move tool to see its true neighbours vote.</source>
      <translation>用移动工具悬停在某个点上，查看它真正的近邻如何投票。</translation>
    </message>
    <message>
      <source>Hollow points are predicted. Hover with the Move tool to see the vote.</source>
      <translation>空心点的类别是预测所得。用移动工具悬停可查看投票。</translation>
    </message>
    <message>
      <source>The regions are a coarse slice through {n} dimensions</source>
      <translation>区域是 {n} 维空间的一个粗略切面</translation>
    </message>
    <message>
      <source>Right in all the folds together: {right:,} of {n:,}, or {score:.1%}.</source>
      <translation>各折合计：{n:,} 个中判对 {right:,} 个，即 {score:.1%}。</translation>
    </message>
    <message>
      <source>The hollow points are held out, and the others vote on them. Right: {right:,} of {n:,}, or {score:.1%}.</source>
      <translation>空心点被留出，由其余的点投票。{n:,} 个中判对 {right:,} 个，即 {score:.1%}。</translation>
    </message>
    <message>
      <source>Ringed: classed wrongly</source>
      <translation>圈出的点：分类错误</translation>
    </message>
    <message>
      <source>Root</source>
      <translation>根结点</translation>
    </message>
    <message>
      <source>“{name}” wins the vote: {n} of {k}.</source>
      <translation>“{name}”获胜：{k} 票中得 {n} 票。</translation>
    </message>
    <message>
      <source>“{name}” wins with {share:.0%} of the weight.</source>
      <translation>“{name}”以 {share:.0%} 的权重获胜。</translation>
    </message>
    <message>
      <source>This point is “{name}”. It has no vote of its own.</source>
      <translation>此点属于“{name}”，它自己不参与投票。</translation>
    </message>
    <message>
      <source>The neighbours are found. The search was too long to show its later steps.</source>
      <translation>已找到近邻。搜索过程过长，后续步骤未显示。</translation>
    </message>
    <message>
      <source>Distances: {n:,}, against {all:,} by brute force</source>
      <translation>距离计算 {n:,} 次，暴力搜索则需 {all:,} 次</translation>
    </message>
    <message>
      <source>Level {n} of {count}</source>
      <translation>第 {n} 层，共 {count} 层</translation>
    </message>
    <message>
      <source>Pin the probe to step through the search for it.</source>
      <translation>固定探针，即可逐步查看它的搜索过程。</translation>
    </message>
    <message>
      <source>The search is by brute force, which has no tree</source>
      <translation>当前为暴力搜索，不使用树</translation>
    </message>
    <message>
      <source>Most useful rows</source>
      <translation>最有用的行</translation>
    </message>
    <message>
      <source>Rows at random</source>
      <translation>随机抽取的行</translation>
    </message>
    <message>
      <source>Ask about</source>
      <translation>询问</translation>
    </message>
    <message>
      <source>Labels in</source>
      <translation>标签列</translation>
    </message>
    <message>
      <source>Your last {n} answers changed {changed:,} other rows.</source>
      <translation>最近 {n} 个回答改变了另外 {changed:,} 行。</translation>
    </message>
    <message>
      <source>Given labels: {n:,}</source>
      <translation>给定的标签：{n:,}</translation>
    </message>
    <message>
      <source>Labelling</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>Labels still in dispute: {n:,}.</source>
      <translation>仍有争议的标签：{n:,} 个。</translation>
    </message>
    <message>
      <source>Your last {n} answers changed one other row.</source>
      <translation>最近 {n} 个回答改变了另外 1 行。</translation>
    </message>
    <message>
      <source>Check {n} rows at random</source>
      <translation>随机抽查 {n} 行</translation>
    </message>
    <message>
      <source>Rows still to check: {n}.</source>
      <translation>还需抽查 {n} 行。</translation>
    </message>
    <message>
      <source>A new column</source>
      <translation>新的一列</translation>
    </message>
    <message>
      <source>of {n:,}</source>
      <translation>共 {n:,} 行</translation>
    </message>
    <message>
      <source>How good are the other labels?</source>
      <translation>其余标签有多准？</translation>
    </message>
    <message>
      <source>Back to plain KNN</source>
      <translation>返回普通 KNN</translation>
    </message>
    <message>
      <source>Labelled by you</source>
      <translation>你已标注</translation>
    </message>
    <message>
      <source>Labelled so far</source>
      <translation>已标注</translation>
    </message>
    <message>
      <source>Hover with the Move tool to see which points make the curve.</source>
      <translation>用移动工具悬停，查看曲线由哪些点决定。</translation>
    </message>
    <message>
      <source>Predicting each row from the others…</source>
      <translation>正在用其余行预测每一行…</translation>
    </message>
    <message>
      <source>Predict from</source>
      <translation>预测依据</translation>
    </message>
    <message>
      <source>The share of the points that each local fit uses.</source>
      <translation>每次局部拟合所用的点占全部点的比例。</translation>
    </message>
    <message>
      <source>Each pass fits again, with less weight on points that are far from the curve.</source>
      <translation>每次迭代都重新拟合，并降低远离曲线的点的权重。</translation>
    </message>
    <message>
      <source>Straight line for contrast</source>
      <translation>显示对照直线</translation>
    </message>
    <message>
      <source>The least-squares line through all points, where there is one feature.</source>
      <translation>只有一个特征时，对所有点拟合的最小二乘直线。</translation>
    </message>
    <message>
      <source>Nearest neighbours</source>
      <translation>k 近邻</translation>
    </message>
    <message>
      <source>RMSE {rmse} · R² {r_squared}</source>
      <translation>RMSE {rmse} · R² {r_squared}</translation>
    </message>
    <message>
      <source>Regression</source>
      <translation>回归</translation>
    </message>
    <message>
      <source>R² in all the folds together: {score}.</source>
      <translation>所有折合计的 R²：{score}。</translation>
    </message>
    <message>
      <source>R² is {score} on the hollow points, which are held out.</source>
      <translation>空心点被留出，其上的 R² 为 {score}。</translation>
    </message>
    <message>
      <source>Dashed: one straight line through all points</source>
      <translation>虚线：对所有点拟合的一条直线</translation>
    </message>
    <message>
      <source>The probe needs a curve. Predict from one feature.</source>
      <translation>探针需要一条曲线。请只用一个特征来预测。</translation>
    </message>
    <message>
      <source>All other features</source>
      <translation>其余全部特征</translation>
    </message>
    <message>
      <source>A point on the line is predicted exactly. Each is predicted without itself.</source>
      <translation>落在直线上的点预测完全准确。预测每个点时都不使用它自身。</translation>
    </message>
    <message>
      <source>Predicted from {n} features</source>
      <translation>由 {n} 个特征预测</translation>
    </message>
    <message>
      <source>At {x} the prediction is {value}. Stronger points count more. Points used: {n:,}.</source>
      <translation>在 {x} 处的预测值为 {value}。颜色越浓的点权重越大。共用到 {n:,} 个点。</translation>
    </message>
    <message>
      <source>Cross-validated R²</source>
      <translation>交叉验证 R²</translation>
    </message>
    <message>
      <source>All folds</source>
      <translation>全部各折</translation>
    </message>
    <message>
      <source>Held-out R²: {score:z.2f}.</source>
      <translation>留出 R²：{score:z.2f}。</translation>
    </message>
    <message>
      <source>Step {n} of {count}</source>
      <translation>第 {n} 步，共 {count} 步</translation>
    </message>
    <message>
      <source>Fold {n} of {count}</source>
      <translation>第 {n} 折，共 {count} 折</translation>
    </message>
    <message>
      <source>This distance did best on the held-out rows, and is kept.</source>
      <translation>这个距离在留出的行上表现最好，因此被保留。</translation>
    </message>
    <message>
      <source>Held-out accuracy: {score:.1%}.</source>
      <translation>留出准确率：{score:.1%}。</translation>
    </message>
    <message>
      <source>Fold {n}: {score}</source>
      <translation>第 {n} 折：{score}</translation>
    </message>
    <message>
      <source>At first the distance is a random mix of all the columns.</source>
      <translation>起初，距离是所有列的随机混合。</translation>
    </message>
    <message>
      <source>{score}</source>
      <translation>{score}</translation>
    </message>
    <message>
      <source>Each step draws rows towards their own class.</source>
      <translation>每一步都把各行拉向自己的类别。</translation>
    </message>
    <message>
      <source>Each step draws rows with like answers together.</source>
      <translation>每一步都把答案相近的行拉到一起。</translation>
    </message>
    <message>
      <source>Preparation</source>
      <translation>预处理</translation>
    </message>
    <message>
      <source>Change the preparation</source>
      <translation>更改预处理</translation>
    </message>
    <message>
      <source>Show a map</source>
      <translation>显示映射图</translation>
    </message>
    <message>
      <source>Axes: map</source>
      <translation>坐标轴：映射图</translation>
    </message>
    <message>
      <source>Rows as images</source>
      <translation>将行显示为图像</translation>
    </message>
    <message>
      <source>They are not images</source>
      <translation>它们不是图像</translation>
    </message>
    <message>
      <source>{width} wide and {height} high</source>
      <translation>宽 {width}，高 {height}</translation>
    </message>
    <message>
      <source>Choose the axes</source>
      <translation>选择坐标轴</translation>
    </message>
    <message>
      <source>Axes: PCA, {share:.0%} of the variance</source>
      <translation>坐标轴：PCA，方差占比 {share:.0%}</translation>
    </message>
    <message>
      <source>Axes: {names}</source>
      <translation>坐标轴：{names}</translation>
    </message>
    <message>
      <source>There are not two features to choose from.</source>
      <translation>可供选择的特征不足两个。</translation>
    </message>
    <message>
      <source>Map</source>
      <translation>映射图</translation>
    </message>
    <message>
      <source>Names and ranges…</source>
      <translation>名称和范围…</translation>
    </message>
    <message>
      <source>Row {n:,}</source>
      <translation>第 {n:,} 行</translation>
    </message>
    <message>
      <source>More columns</source>
      <translation>更多列</translation>
    </message>
    <message>
      <source>An exported table has only names that you gave or kept.</source>
      <translation>导出的表格只包含你输入或保留的名称。</translation>
    </message>
    <message>
      <source>Name of group {number}</source>
      <translation>第 {number} 组的名称</translation>
    </message>
    <message>
      <source>Typical rows of “{name}”</source>
      <translation>“{name}”的典型行</translation>
    </message>
    <message>
      <source>Name a cluster</source>
      <translation>为簇命名</translation>
    </message>
    <message>
      <source>Show all groups</source>
      <translation>显示所有组</translation>
    </message>
    <message>
      <source>Keep these names</source>
      <translation>保留这些名称</translation>
    </message>
    <message>
      <source>Rename group {number}</source>
      <translation>重命名第 {number} 组</translation>
    </message>
    <message>
      <source>Show rows</source>
      <translation>显示各行</translation>
    </message>
    <message>
      <source>The numbers share a unit, so they are not standardised.</source>
      <translation>各数字的单位相同，因此不做标准化。</translation>
    </message>
    <message>
      <source>Change the columns</source>
      <translation>更改列</translation>
    </message>
    <message>
      <source>Missing values</source>
      <translation>缺失值</translation>
    </message>
    <message>
      <source>Leave out rows with gaps</source>
      <translation>略去有缺失值的行</translation>
    </message>
    <message>
      <source>Fill gaps with the median</source>
      <translation>用中位数填补缺失值</translation>
    </message>
    <message>
      <source>Take out each row's level, so that rows which rise and fall alike are near.</source>
      <translation>去除每行的整体高低，使起伏相似的行彼此靠近。</translation>
    </message>
    <message>
      <source>One unit</source>
      <translation>同一单位</translation>
    </message>
    <message>
      <source>{n:,} of {total:,} used</source>
      <translation>已使用 {n:,} 列，共 {total:,} 列</translation>
    </message>
    <message>
      <source>Find a column</source>
      <translation>查找列</translation>
    </message>
    <message>
      <source>rows left out for gaps: {n:,}</source>
      <translation>因缺失值而略去的行：{n:,}</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>About {n:,} rows follow it.</source>
      <translation>约 {n:,} 行随它而定。</translation>
    </message>
    <message>
      <source>It was drawn at random. To keep the check fair, nothing is suggested.</source>
      <translation>这一行是随机抽取的。为使抽查公正，不给出建议。</translation>
    </message>
    <message>
      <source>Its label is “{given}”, but {share:.0%} of its neighbours' vote is for “{other}”.</source>
      <translation>它的标签是“{given}”，但近邻有 {share:.0%} 的票投给“{other}”。</translation>
    </message>
    <message>
      <source>It is typical of a group that has no label yet.</source>
      <translation>它是一组尚无标签的行的典型代表。</translation>
    </message>
    <message>
      <source>Rows like it</source>
      <translation>相似的行</translation>
    </message>
    <message>
      <source>It lies between “{first}” and “{second}”.</source>
      <translation>它介于“{first}”和“{second}”之间。</translation>
    </message>
    <message>
      <source>Few labels reach it.</source>
      <translation>很少有标签传播到它。</translation>
    </message>
    <message>
      <source>same</source>
      <translation>相同</translation>
    </message>
    <message>
      <source>This row</source>
      <translation>此行</translation>
    </message>
    <message>
      <source>{metric} distance, between the rows as the model sees them. Double-click to go to one.</source>
      <translation>{metric}，按模型所见的数值计算。双击可跳到该行。</translation>
    </message>
    <message>
      <source>No single column moves this prediction much.</source>
      <translation>没有哪一列单独对这一预测有明显影响。</translation>
    </message>
    <message>
      <source>Why row {n:,} gets its prediction</source>
      <translation>第 {n:,} 行为何得到这一预测</translation>
    </message>
    <message>
      <source>The data changed meanwhile. Please try again.</source>
      <translation>数据在此期间已改变，请重试。</translation>
    </message>
    <message>
      <source>Only a prediction of KNN or regression has reasons to show.</source>
      <translation>只有 KNN 或回归的预测才有原因可显示。</translation>
    </message>
    <message>
      <source>Nearest to row {n:,}</source>
      <translation>离第 {n:,} 行最近的行</translation>
    </message>
    <message>
      <source>{what}: {reasons}.</source>
      <translation>{what}：{reasons}。</translation>
    </message>
    <message>
      <source>% of vote</source>
      <translation>票数占比（%）</translation>
    </message>
    <message>
      <source>Measuring…</source>
      <translation>正在计算…</translation>
    </message>
    <message>
      <source>Nearest rows</source>
      <translation>最近的行</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Hide the notes</source>
      <translation>隐藏笔记</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Hide the chart</source>
      <translation>隐藏图表</translation>
    </message>
    <message>
      <source>Point at a colour to see where it is. Click to select it.</source>
      <translation>把鼠标移到一种颜色上，可看到它在哪里。单击可选中它。</translation>
    </message>
    <message>
      <source>Original · {width} × {height}</source>
      <translation>原图 · {width} × {height}</translation>
    </message>
    <message>
      <source>Colours: {k:,} · {likeness}</source>
      <translation>{k:,} 种颜色 · {likeness}</translation>
    </message>
    <message>
      <source>Cluster {n} · {colour} · {share:.2%} of the picture</source>
      <translation>簇 {n} · {colour} · 占图片的 {share:.2%}</translation>
    </message>
    <message>
      <source>Distances in CIELAB are nearer to what the eye sees.</source>
      <translation>CIELAB 中的距离更接近人眼的感受。</translation>
    </message>
    <message>
      <source>The more that position counts, the more each cluster is one patch.</source>
      <translation>位置的权重越大，每个簇就越连成一片。</translation>
    </message>
    <message>
      <source>Colours</source>
      <translation>颜色</translation>
    </message>
    <message>
      <source>Weight of position</source>
      <translation>位置的权重</translation>
    </message>
    <message>
      <source>Change the pixels' features</source>
      <translation>更改像素的特征</translation>
    </message>
    <message>
      <source>Original and recoloured picture</source>
      <translation>原图与重新着色的图片</translation>
    </message>
    <message>
      <source>Linking each row to its neighbours…</source>
      <translation>正在把每一行与其近邻相连…</translation>
    </message>
    <message>
      <source>Every row has been labelled or skipped.</source>
      <translation>所有行都已标注或跳过。</translation>
    </message>
    <message>
      <source>Question</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Type its class, and press Enter</source>
      <translation>输入它的类别，然后按 Enter</translation>
    </message>
    <message>
      <source>No given label is disputed.</source>
      <translation>给定的标签都没有争议。</translation>
    </message>
    <message>
      <source>What is row {n:,}?</source>
      <translation>第 {n:,} 行是什么？</translation>
    </message>
    <message>
      <source>{keys} goes back</source>
      <translation>{keys} 返回上一步</translation>
    </message>
    <message>
      <source>Skip a row</source>
      <translation>跳过一行</translation>
    </message>
    <message>
      <source>Label a row</source>
      <translation>标注一行</translation>
    </message>
    <message>
      <source>New class (N)</source>
      <translation>新类别 (N)</translation>
    </message>
    <message>
      <source>Name of the class</source>
      <translation>类别名称</translation>
    </message>
    <message>
      <source>Enter takes the suggestion</source>
      <translation>Enter 采纳建议</translation>
    </message>
    <message>
      <source>S keeps it</source>
      <translation>S 保留原标签</translation>
    </message>
    <message>
      <source>S skips</source>
      <translation>S 跳过</translation>
    </message>
    <message>
      <source>Looking through the columns…</source>
      <translation>正在检查各列…</translation>
    </message>
    <message>
      <source>{part}Group {part} from</source>
      <translation>{part}对{part}分组，取自</translation>
    </message>
    <message>
      <source>Remove {name}</source>
      <translation>移除 {name}</translation>
    </message>
    <message>
      <source>What a row stands for</source>
      <translation>每行代表什么</translation>
    </message>
    <message>
      <source>Predict {part} for {part} from</source>
      <translation>预测{part}针对{part}取自</translation>
    </message>
    <message>
      <source>each {name}</source>
      <translation>每个 {name}</translation>
    </message>
    <message>
      <source>Bring back the rows set aside</source>
      <translation>恢复搁置的行</translation>
    </message>
    <message>
      <source>Remove the filter</source>
      <translation>移除筛选</translation>
    </message>
    <message>
      <source>each row</source>
      <translation>每一行</translation>
    </message>
    <message>
      <source>the rows</source>
      <translation>各行</translation>
    </message>
    <message>
      <source>one row for each {name}</source>
      <translation>每个 {name} 一行</translation>
    </message>
    <message>
      <source>Choose the target</source>
      <translation>选择目标</translation>
    </message>
    <message>
      <source>choose a column</source>
      <translation>请选择一列</translation>
    </message>
    <message>
      <source>without far rows ({n:,})</source>
      <translation>不含离群行（{n:,}）</translation>
    </message>
    <message>
      <source>the whole table</source>
      <translation>整张表</translation>
    </message>
    <message>
      <source>Export labelled points…</source>
      <translation>导出带标签的点…</translation>
    </message>
    <message>
      <source>Export labelled rows…</source>
      <translation>导出已标注的行…</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Click to pin the probe, right-click to remove the pin · Drag to pan</source>
      <translation>单击固定探针，右击取消固定 · 拖动以平移</translation>
    </message>
    <message>
      <source>Selected: {n:,}</source>
      <translation>已选 {n:,} 个</translation>
    </message>
    <message>
      <source>Space plays · ← → step</source>
      <translation>空格键播放 · ← → 单步</translation>
    </message>
    <message>
      <source>Pixels: {n:,}</source>
      <translation>{n:,} 个像素</translation>
    </message>
    <message>
      <source>Different colours: {n:,}</source>
      <translation>{n:,} 种不同的颜色</translation>
    </message>
    <message>
      <source>Points: {n:,}</source>
      <translation>{n:,} 个点</translation>
    </message>
    <message>
      <source>Left out for missing values: {n:,}</source>
      <translation>因缺失值排除 {n:,} 行</translation>
    </message>
    <message>
      <source>Summarising…</source>
      <translation>正在生成摘要…</translation>
    </message>
    <message>
      <source>This is the finished result. The timeline stands at “{step}”.</source>
      <translation>这里是最终结果，而时间轴停在“{step}”。</translation>
    </message>
    <message>
      <source>About “{name}”</source>
      <translation>关于“{name}”</translation>
    </message>
    <message>
      <source>Headline</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Copy as a table</source>
      <translation>复制为表格</translation>
    </message>
    <message>
      <source>Copy as a picture</source>
      <translation>复制为图片</translation>
    </message>
    <message>
      <source>Show more columns</source>
      <translation>显示更多列</translation>
    </message>
    <message>
      <source>Choose from the chart</source>
      <translation>从图表中选择</translation>
    </message>
    <message>
      <source>Give the report a title</source>
      <translation>为报告添加标题</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Finding</source>
      <translation>结论</translation>
    </message>
    <message>
      <source>Listing the rows…</source>
      <translation>正在列出各行…</translation>
    </message>
    <message>
      <source>Type over a cell to change it. To add points, type or paste in the row marked +.</source>
      <translation>直接输入即可修改单元格。要添加点，请在标有 + 的行中输入或粘贴。</translation>
    </message>
    <message>
      <source>These are the clusters at “{step}”, before the run's end.</source>
      <translation>这是“{step}”时的簇，运行尚未结束。</translation>
    </message>
    <message>
      <source>Unlabelled</source>
      <translation>无标签</translation>
    </message>
    <message>
      <source>Class {name}</source>
      <translation>类别 {name}</translation>
    </message>
    <message>
      <source>Cluster {name}</source>
      <translation>簇 {name}</translation>
    </message>
    <message>
      <source>Rows to list</source>
      <translation>要列出的行</translation>
    </message>
    <message>
      <source>Export these rows…</source>
      <translation>导出这些行…</translation>
    </message>
    <message>
      <source>Accept the prediction</source>
      <translation>采纳预测</translation>
    </message>
    <message>
      <source>Refresh the list</source>
      <translation>刷新列表</translation>
    </message>
    <message>
      <source>Filter by {name}…</source>
      <translation>按 {name} 筛选…</translation>
    </message>
    <message>
      <source>Selected rows</source>
      <translation>选中的行</translation>
    </message>
    <message>
      <source>Find text</source>
      <translation>查找文本</translation>
    </message>
    <message>
      <source>About the other file</source>
      <translation>关于另一个文件</translation>
    </message>
    <message>
      <source>{n:,} of {total:,} rows</source>
      <translation>{total:,} 行中的 {n:,} 行</translation>
    </message>
    <message>
      <source>Speed {times:g}×</source>
      <translation>速度 {times:g}×</translation>
    </message>
    <message>
      <source>Go to the end</source>
      <translation>跳到结尾</translation>
    </message>
    <message>
      <source>Timeline</source>
      <translation>时间轴</translation>
    </message>
    <message>
      <source>Tool options</source>
      <translation>工具选项</translation>
    </message>
    <message>
      <source>Add, rename or choose a class</source>
      <translation>添加、重命名或选择类别</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>大小</translation>
    </message>
    <message>
      <source>Density</source>
      <translation>密度</translation>
    </message>
    <message>
      <source>More classes</source>
      <translation>更多类别</translation>
    </message>
    <message>
      <source>Edit a cell</source>
      <translation>编辑单元格</translation>
    </message>
    <message>
      <source>The cells do not fit there. Results and row numbers cannot be typed over.</source>
      <translation>这些单元格放不到那里。结果和行号不能改写。</translation>
    </message>
    <message>
      <source>Export a question sheet…</source>
      <translation>导出习题…</translation>
    </message>
    <message>
      <source>Export an answer key…</source>
      <translation>导出参考答案…</translation>
    </message>
    <message>
      <source>The working</source>
      <translation>计算过程</translation>
    </message>
    <message>
      <source>Practice</source>
      <translation>练习</translation>
    </message>
    <message>
      <source>Hide the working</source>
      <translation>隐藏计算过程</translation>
    </message>
    <message>
      <source>Give an answer here.</source>
      <translation>请在这里作答。</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>批改结果</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>检查</translation>
    </message>
    <message>
      <source>Show me</source>
      <translation>看答案</translation>
    </message>
    <message>
      <source>That was the last step. The whole run is on the timeline.</source>
      <translation>这是最后一步。整个运行过程已在时间轴上。</translation>
    </message>
    <message>
      <source>Still to put right: {n}.</source>
      <translation>还有 {n} 处需要改正。</translation>
    </message>
    <message>
      <source>That was right.</source>
      <translation>答对了。</translation>
    </message>
    <message>
      <source>Faint points have a filled gap</source>
      <translation>浅色的点填补了缺失值</translation>
    </message>
    <message>
      <source>Regions are hidden, as they would be wrong for {share:.0%} of the points</source>
      <translation>区域已隐藏，因为对 {share:.0%} 的点来说它们是错的</translation>
    </message>
    <message>
      <source>The regions are a slice through {n} dimensions</source>
      <translation>区域是 {n} 维空间的一个切面</translation>
    </message>
    <message>
      <source>The regions are a slice through {n} dimensions, wrong for {share:.0%} of the points</source>
      <translation>区域是 {n} 维空间的一个切面，对 {share:.0%} 的点是错的</translation>
    </message>
    <message>
      <source>The picture could not be read. Save it as a file, and open that.</source>
      <translation>无法读取这张图片。请先把它存为文件再打开。</translation>
    </message>
    <message>
      <source>Clusters</source>
      <translation>簇</translation>
    </message>
    <message>
      <source>Colours show your classes. Play the run to see its clusters.</source>
      <translation>颜色表示你画的类别。播放运行过程即可看到簇。</translation>
    </message>
    <message>
      <source>Autosave failed. Check that the disk has room, and save your work.</source>
      <translation>自动保存失败。请检查磁盘空间，并手动保存。</translation>
    </message>
    <message>
      <source>This is for KNN on an opened table.</source>
      <translation>此功能用于对已打开的表格运行 KNN。</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Pasted cells</source>
      <translation>粘贴的单元格</translation>
    </message>
    <message>
      <source>Try this</source>
      <translation>试一试</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Computing…</source>
      <translation>正在计算…</translation>
    </message>
    <message>
      <source>The run was cancelled.</source>
      <translation>运行已取消。</translation>
    </message>
    <message>
      <source>Cancelled: {work}</source>
      <translation>已取消：{work}</translation>
    </message>
    <message>
      <source>The map was stopped before it had settled.</source>
      <translation>映射图在稳定之前被停止。</translation>
    </message>
    <message>
      <source>Editing…</source>
      <translation>正在编辑…</translation>
    </message>
    <message>
      <source>Run it</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>The drawing was stopped, so the picture may be out of date.</source>
      <translation>绘制已停止，画面可能不是最新的。</translation>
    </message>
    <message>
      <source>The edit was cancelled.</source>
      <translation>已取消这次编辑。</translation>
    </message>
    <message>
      <source>Making the map…</source>
      <translation>正在生成映射图…</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Finish it</source>
      <translation>完成它</translation>
    </message>
    <message>
      <source>Role</source>
      <translation>角色</translation>
    </message>
    <message>
      <source>Taken as</source>
      <translation>视为</translation>
    </message>
    <message>
      <source>Change “{setting}”</source>
      <translation>更改“{setting}”</translation>
    </message>
    <message>
      <source>The work was cancelled.</source>
      <translation>计算已取消。</translation>
    </message>
    <message>
      <source>Waiting for the run to finish…</source>
      <translation>正在等待运行结束…</translation>
    </message>
    <message>
      <source>There is not enough memory for this. Use fewer rows or columns.</source>
      <translation>内存不足。请减少行数或列数。</translation>
    </message>
    <message>
      <source>How k-means runs</source>
      <translation>k 均值如何运行</translation>
    </message>
    <message>
      <source>How k-means works</source>
      <translation>k 均值如何工作</translation>
    </message>
    <message>
      <source>k-means repeats two steps. **Assign:** each point joins its nearest centre. **Move:** each centre goes to the mean of its points. Step through them with the arrow keys.</source>
      <translation>k 均值反复执行两个步骤。**分配**：每个点归入最近的聚类中心。**移动**：每个中心移到簇内各点的均值处。用方向键可以逐步查看。</translation>
    </message>
    <message>
      <source>Why must it stop? Neither step can raise the sum of squared distances, so its curve only falls. No grouping can come round twice, and there are only so many groupings.</source>
      <translation>它为什么一定会停？这两步都不会增大距离平方和，所以它的曲线只降不升。同一种划分不会出现两次，而划分的总数是有限的。</translation>
    </message>
    <message>
      <source>Show who belongs to whom</source>
      <translation>显示各点的归属</translation>
    </message>
    <message>
      <source>Start from random points</source>
      <translation>随机选点作为初始中心</translation>
    </message>
    <message>
      <source>Ask for five clusters</source>
      <translation>改为五个簇</translation>
    </message>
    <message>
      <source>k-means++ against a bad start</source>
      <translation>k-means++ 与糟糕的初始化</translation>
    </message>
    <message>
      <source>On the left, five random points are the start. Press Play: two land in one group and stay there. No step can mend that. It is a *local optimum*.</source>
      <translation>左边随机选五个点作为初始中心。点击播放：其中两个落在同一组里不再离开。再怎么迭代也无法补救：这就是**局部最优**。</translation>
    </message>
    <message>
      <source>On the right, k-means++ favours points far from the centres picked so far. It fails less often.</source>
      <translation>右边的 k-means++ 偏爱远离已选中心的点，较少失败。</translation>
    </message>
    <message>
      <source>Try another seed</source>
      <translation>换一个随机种子</translation>
    </message>
    <message>
      <source>Let the left half escape</source>
      <translation>让左半边跳出局部最优</translation>
    </message>
    <message>
      <source>RPCL finds k</source>
      <translation>用 RPCL 确定 k</translation>
    </message>
    <message>
      <source>There are four groups, but six centres. In *rival penalised competitive learning* each point pulls the winning centre toward it, and pushes the runner-up away.</source>
      <translation>这里有四组点，却有六个中心。在**次胜者受罚竞争学习**中，每个点把获胜的中心拉向自己，同时把次胜者推开。</translation>
    </message>
    <message>
      <source>A centre that keeps coming second flees the canvas, and the survivors suggest k.</source>
      <translation>总是位居第二的中心会逃出画布，幸存中心的个数就是建议的 k。</translation>
    </message>
    <message>
      <source>Start with nine</source>
      <translation>从九个开始</translation>
    </message>
    <message>
      <source>Nine, by the 1993 rule</source>
      <translation>九个，用 1993 年的规则</translation>
    </message>
    <message>
      <source>That rule always pushes gently, so too many survive. Either can fail where groups are very unequal.</source>
      <translation>该规则的推力始终很小，因此幸存的中心过多。各组大小悬殊时，两种规则都可能失灵。</translation>
    </message>
    <message>
      <source>Let k-means bring the losers back</source>
      <translation>让 k 均值带回落败的中心</translation>
    </message>
    <message>
      <source>More clusters always lower the sum of squared distances. So look for the *elbow*: up to five, each extra cluster gains a lot, and then very little.</source>
      <translation>簇越多，距离平方和总是越小，所以要找**肘部**：到五为止，每多一个簇改进都很大，之后就微乎其微。</translation>
    </message>
    <message>
      <source>k = 4</source>
      <translation>k = 4</translation>
    </message>
    <message>
      <source>k = 5</source>
      <translation>k = 5</translation>
    </message>
    <message>
      <source>k = 6</source>
      <translation>k = 6</translation>
    </message>
    <message>
      <source>In the settings, **Suggest** adds three other tests.</source>
      <translation>设置中的**推荐**还会给出另外三种判据。</translation>
    </message>
    <message>
      <source>An outlier pulls the mean</source>
      <translation>离群点会拉偏均值</translation>
    </message>
    <message>
      <source>One point lies far from the other six. On the left the centre is the **mean**, and that one point drags it out of the group.</source>
      <translation>有一个点远离其余六个点。左边的聚类中心是**均值**，仅这一个点就把它拉到了这组点之外。</translation>
    </message>
    <message>
      <source>On the right the distance is Manhattan, so the centre is the **median**. It asks only which side the outlier is on, not how far. Drag the outlier and see.</source>
      <translation>右边使用曼哈顿距离，所以聚类中心是**中位数**。它只看离群点在哪一侧，不看有多远。拖动离群点试试。</translation>
    </message>
    <message>
      <source>Use a medoid on the right</source>
      <translation>右边改用代表点</translation>
    </message>
    <message>
      <source>A **medoid** is one of the points, so it too stays in the group.</source>
      <translation>**代表点**（medoid）本身就是一个样本点，所以也会留在组内。</translation>
    </message>
    <message>
      <source>Where k-means goes wrong</source>
      <translation>k 均值何时出错</translation>
    </message>
    <message>
      <source>What k-means cannot find: rings</source>
      <translation>k 均值的局限：圆环</translation>
    </message>
    <message>
      <source>You see two rings. Press Play, and k-means cuts both in half.</source>
      <translation>你看到的是两个圆环。点击播放，k 均值却把它们都切成了两半。</translation>
    </message>
    <message>
      <source>Every point goes to its nearest centre, so the border between two clusters is a straight line. No straight line parts a ring from what it surrounds, however good the start.</source>
      <translation>每个点都归入最近的中心，所以两个簇的边界是一条直线。无论初始化多好，直线都无法把圆环与它包围的部分分开。</translation>
    </message>
    <message>
      <source>Cut them into twelve pieces</source>
      <translation>切成十二块</translation>
    </message>
    <message>
      <source>See what KNN does with the labels</source>
      <translation>看看 KNN 如何利用标签</translation>
    </message>
    <message>
      <source>What k-means cannot find: stretched groups</source>
      <translation>k 均值的局限：狭长的组</translation>
    </message>
    <message>
      <source>The marker shapes show three long groups. k-means cuts across them.</source>
      <translation>点的形状标出了三个狭长的组，k 均值却把它们拦腰切断。</translation>
    </message>
    <message>
      <source>The two ends of a long group are farther from each other than from the group next door. Round clusters have a smaller sum of squared distances, and that is all k-means looks at.</source>
      <translation>狭长组的两端彼此相距很远，反而离相邻的组更近。圆形簇的距离平方和更小，而 k 均值只看这一点。</translation>
    </message>
    <message>
      <source>Show the distances</source>
      <translation>显示各点到中心的距离</translation>
    </message>
    <message>
      <source>What k-means cannot find: unequal groups</source>
      <translation>k 均值的局限：大小悬殊的组</translation>
    </message>
    <message>
      <source>There is one large group and two small ones. k-means splits the large one and merges the others.</source>
      <translation>这里有一个大组和两个小组。k 均值拆开了大组，却合并了两个小组。</translation>
    </message>
    <message>
      <source>This is no bad start. Splitting many widely spread points really does lower the sum of squared distances more than parting two small groups.</source>
      <translation>这并非初始化不好。拆开大量分散的点，确实比分开两个小组更能降低距离平方和。</translation>
    </message>
    <message>
      <source>Allow six clusters</source>
      <translation>改为六个簇</translation>
    </message>
    <message>
      <source>With centres to spare, each small group gets its own.</source>
      <translation>中心有富余时，每个小组就能各得一个。</translation>
    </message>
    <message>
      <source>What the metric changes</source>
      <translation>距离度量改变了什么</translation>
    </message>
    <message>
      <source>Both halves have the same points and the same start. Only the meaning of *near* differs.</source>
      <translation>左右两边的点相同，初始中心也相同，只有“近”的含义不同。</translation>
    </message>
    <message>
      <source>Euclidean distance goes straight, and draws circles. Manhattan distance goes along the axes, and draws diamonds. The centre changes too, from the mean to the median.</source>
      <translation>欧氏距离沿直线计算，画出的是圆。曼哈顿距离沿坐标轴计算，画出的是菱形。聚类中心也随之从均值变为中位数。</translation>
    </message>
    <message>
      <source>Chebyshev: squares</source>
      <translation>切比雪夫距离：正方形</translation>
    </message>
    <message>
      <source>Minkowski, p = 0.5: stars</source>
      <translation>闵可夫斯基，p = 0.5：星形</translation>
    </message>
    <message>
      <source>Each contour joins places equally far from a centre. A border runs where contours meet.</source>
      <translation>每条等距线连起与中心距离相等的位置。等距线相遇之处就是边界。</translation>
    </message>
    <message>
      <source>Why scaling matters</source>
      <translation>为什么要缩放特征</translation>
    </message>
    <message>
      <source>These made-up fruits are sour or mild, and come in all weights. Weight spans 100 grams, but acidity only a few units.</source>
      <translation>这些虚构的水果有的酸、有的不酸，轻重不一。重量相差可达 100 克，酸度却只差几个单位。</translation>
    </message>
    <message>
      <source>The left half shows them as k-means sees the raw numbers: acidity hardly counts, so it parts light from heavy. On the right both columns are standardised, and the real groups appear.</source>
      <translation>左边是 k 均值眼中的原始数值：酸度几乎不起作用，于是它按轻重来划分。右边两列都经过标准化，真正的分组便显现出来。</translation>
    </message>
    <message>
      <source>Standardise the left half too</source>
      <translation>左半边也标准化</translation>
    </message>
    <message>
      <source>Scale the right half from 0 to 1</source>
      <translation>将右半边归一化到 0 至 1</translation>
    </message>
    <message>
      <source>Faster k-means</source>
      <translation>更快的 k 均值</translation>
    </message>
    <message>
      <source>What Elkan skips</source>
      <translation>Elkan 算法跳过了什么</translation>
    </message>
    <message>
      <source>On the left, every round measures every point against every centre.</source>
      <translation>左边每一轮都要计算每个点到每个中心的距离。</translation>
    </message>
    <message>
      <source>On the right, Elkan's algorithm remembers bounds on those distances. A point deep inside its cluster cannot have changed sides, so it is skipped, and is faint in each *assign* step. Point at one to see the triangle that proves it.</source>
      <translation>右边的 Elkan 算法会记住这些距离的上下界。深处簇内的点不可能换簇，因此被跳过，并在每个**分配**步骤中显示为淡色。把鼠标指向这样的点，就能看到作为依据的三角形。</translation>
    </message>
    <message>
      <source>The result is exactly the same. Compare the distances computed, under each half.</source>
      <translation>两边的结果完全相同。比较一下各自下方的距离计算次数。</translation>
    </message>
    <message>
      <source>With more centres, it saves more</source>
      <translation>中心越多，省得越多</translation>
    </message>
    <message>
      <source>What mini-batch trades</source>
      <translation>小批量算法的取舍</translation>
    </message>
    <message>
      <source>On the left, each round looks at all 10,000 points. On the right, each step looks at a batch of just 100. Step through the run: the batch is in colour, and the other points are grey.</source>
      <translation>左边每一轮都要查看全部 10,000 个点。右边每一步只看一批 100 个点。逐步查看：本批的点是彩色的，其余的点是灰色的。</translation>
    </message>
    <message>
      <source>Mini-batch computes far fewer distances, and ends with a slightly worse objective. Both figures stand under each half.</source>
      <translation>小批量算法计算的距离少得多，最终的目标函数值则略差。这两个数字都显示在各自下方。</translation>
    </message>
    <message>
      <source>Batches of 10: rougher</source>
      <translation>每批 10 个：更粗糙</translation>
    </message>
    <message>
      <source>Batches of 1,000: closer</source>
      <translation>每批 1,000 个：更接近</translation>
    </message>
    <message>
      <source>The vote that flips</source>
      <translation>会反转的投票</translation>
    </message>
    <message>
      <source>KNN gives a new point the class that most of its k nearest neighbours have.</source>
      <translation>KNN 把新的点判为其 k 个近邻中占多数的类别。</translation>
    </message>
    <message>
      <source>The two points nearest to the pin are A, and the next three are B. So A wins at k = 3, and B wins at k = 5.</source>
      <translation>离探针最近的两个点属于 A，接下来的三个属于 B。所以 k = 3 时 A 获胜，k = 5 时 B 获胜。</translation>
    </message>
    <message>
      <source>k = 3</source>
      <translation>k = 3</translation>
    </message>
    <message>
      <source>k = 5, and nearer points count more</source>
      <translation>k = 5，且越近的点权重越大</translation>
    </message>
    <message>
      <source>Overfitting and underfitting</source>
      <translation>过拟合与欠拟合</translation>
    </message>
    <message>
      <source>At k = 1 every stray point gets an island: the model **overfits**. At k = 120 the border is too stiff for the moons: it **underfits**. On new points (the solid curve) it does best in between.</source>
      <translation>k = 1 时，每个零散的点都自成孤岛，这是**过拟合**。k = 120 时，边界僵硬得跟不上月牙，这是**欠拟合**。对新点的准确率（实线）在两者之间最高。</translation>
    </message>
    <message>
      <source>k = 1</source>
      <translation>k = 1</translation>
    </message>
    <message>
      <source>k = 15</source>
      <translation>k = 15</translation>
    </message>
    <message>
      <source>k = 120</source>
      <translation>k = 120</translation>
    </message>
    <message>
      <source>Watch the folds</source>
      <translation>逐折查看</translation>
    </message>
    <message>
      <source>How a kd-tree prunes</source>
      <translation>kd 树如何剪枝</translation>
    </message>
    <message>
      <source>A kd-tree cuts the points in two again and again. The bolder a line, the earlier its cut. The search goes first to the cell that holds the pin, and takes the best neighbours there.</source>
      <translation>kd 树把点反复一分为二，线越粗，划分得越早。搜索先进入探针所在的单元，取其中最近的几个点。</translation>
    </message>
    <message>
      <source>After that, a cell is **pruned** if the box around its points lies outside the circle of the best so far. It turns grey, and none of its points is measured. Step through, and count the distances.</source>
      <translation>此后，如果某个单元中各点的外框落在当前最近邻的圆之外，它就会被**剪枝**：变成灰色，其中的点一律不必计算距离。逐步查看，数一数算了多少次距离。</translation>
    </message>
    <message>
      <source>More neighbours prune less</source>
      <translation>近邻越多，剪枝越少</translation>
    </message>
    <message>
      <source>A ball tree wraps each part in a ball, and prunes a ball that does not reach that circle.</source>
      <translation>球树用一个球包住每个部分；够不着那个圆的球会被剪枝。</translation>
    </message>
    <message>
      <source>Use a ball tree</source>
      <translation>改用球树</translation>
    </message>
    <message>
      <source>Irrelevant columns spoil neighbours</source>
      <translation>无关特征会干扰近邻</translation>
    </message>
    <message>
      <source>Only x and y tell the classes apart. The left half uses just those two.</source>
      <translation>只有 x 和 y 能区分类别。左边只用了这两列。</translation>
    </message>
    <message>
      <source>The right half also uses 30 columns of pure noise. They add to every distance, so the nearest points are near by chance, and the accuracy falls. Ringed points are classed wrongly.</source>
      <translation>右边还用了 30 列纯噪声。它们计入每一个距离，于是最近的点只是碰巧离得近，准确率随之下降。被圈出的是分错的点。</translation>
    </message>
    <message>
      <source>Keep only three noise columns</source>
      <translation>只保留三列噪声</translation>
    </message>
    <message>
      <source>Point at a row on the right to see how far away its neighbours are.</source>
      <translation>将指针移到右边的某个点上，看看它的近邻有多远。</translation>
    </message>
    <message>
      <source>Learning which columns count</source>
      <translation>学出哪些列重要</translation>
    </message>
    <message>
      <source>Two of these 32 columns tell the classes apart, and the others are noise. Nobody says which.</source>
      <translation>这 32 列中有两列能区分类别，其余都是噪声，但没有人指明是哪两列。</translation>
    </message>
    <message>
      <source>Press Play. At each step the distance changes a little, so that rows pick neighbours of their own class. The score is always from rows that were held out. Learning stops when they gain no more.</source>
      <translation>点击播放。每一步都会稍微改变距离，让各行选中同类的近邻。得分始终来自留出的行；它们不再进步时，学习就停止。</translation>
    </message>
    <message>
      <source>Use the plain distance</source>
      <translation>使用普通距离</translation>
    </message>
    <message>
      <source>Learn the distance</source>
      <translation>学习距离</translation>
    </message>
    <message>
      <source>Local regression against one line</source>
      <translation>局部回归与一条直线</translation>
    </message>
    <message>
      <source>One straight line misses the waves. Local regression fits a new line at every place, and weights the points by how near they are. Point anywhere to see that place's line.</source>
      <translation>一条直线无法反映波动。局部回归在每个位置重新拟合一条直线，并按远近给各点加权。将指针移到任意位置，即可看到该处的直线。</translation>
    </message>
    <message>
      <source>The **span** is the share of the points that each line uses.</source>
      <translation>**跨度**是每条直线所用的点占全部点的比例。</translation>
    </message>
    <message>
      <source>Span 0.03: it chases the noise</source>
      <translation>跨度 0.03：追逐噪声</translation>
    </message>
    <message>
      <source>Span 0.2: it follows the waves</source>
      <translation>跨度 0.2：贴合波形</translation>
    </message>
    <message>
      <source>Span 1: almost the one line</source>
      <translation>跨度 1：几乎就是那条直线</translation>
    </message>
    <message>
      <source>k-means against KNN</source>
      <translation>k 均值与 KNN</translation>
    </message>
    <message>
      <source>Both have a k, and both measure distances, but they answer different questions.</source>
      <translation>两者都有 k，也都计算距离，但回答的是不同的问题。</translation>
    </message>
    <message>
      <source>**k-means**, on the left, never sees the labels. Its k is the number of groups to invent. **KNN**, on the right, learns from the labels. Its k is the number of points that vote.</source>
      <translation>左边的 **k 均值**从不看标签，它的 k 是要划分出的组数。右边的 **KNN** 从标签中学习，它的 k 是参与投票的点数。</translation>
    </message>
    <message>
      <source>More clusters</source>
      <translation>增加簇数</translation>
    </message>
    <message>
      <source>More voters</source>
      <translation>增加投票的近邻</translation>
    </message>
    <message>
      <source>Many features</source>
      <translation>高维数据</translation>
    </message>
    <message>
      <source>Iris in four dimensions</source>
      <translation>四维空间中的鸢尾花</translation>
    </message>
    <message>
      <source>Edgar Anderson took four measurements of 150 irises, and R. A. Fisher published them in 1936. k-means uses all four. The canvas shows the plane that keeps most of their spread.</source>
      <translation>Edgar Anderson 测量了 150 朵鸢尾花的四项指标，R. A. Fisher 于 1936 年发表了这些数据。k 均值使用全部四项，画布显示的是保留方差最多的那个平面。</translation>
    </message>
    <message>
      <source>Press Play, and compare its clusters with the species on the right. It finds one exactly, and mixes the two that overlap.</source>
      <translation>点击播放，把得到的簇与右边的品种对比。它能准确找出一个品种，却会混淆有重叠的另外两个。</translation>
    </message>
    <message>
      <source>Look at the petals</source>
      <translation>查看花瓣</translation>
    </message>
    <message>
      <source>Look at the sepals</source>
      <translation>查看花萼</translation>
    </message>
    <message>
      <source>Fit the petals alone</source>
      <translation>只用花瓣拟合</translation>
    </message>
    <message>
      <source>The petals alone match the species better than all four measurements do.</source>
      <translation>只用花瓣的两项指标，比用全部四项更符合真实的品种。</translation>
    </message>
    <message>
      <source>Each row is an image of 8 by 8 pixels, so each point has 64 features. Rest the mouse on a point to see its image.</source>
      <translation>每一行是一幅 8×8 像素的图像，因此每个点有 64 个特征。把鼠标停在某个点上即可看到它的图像。</translation>
    </message>
    <message>
      <source>A centre has 64 features too. These ten, A to J, start as noise, and sharpen round by round. Most become a digit, although k-means never sees a label.</source>
      <translation>中心同样有 64 个特征。A 到 J 这十个中心起初只是噪声，随后一轮比一轮清晰。尽管 k 均值从未见过标签，大多数中心都会变成某个数字。</translation>
    </message>
    <message>
      <source>Watch the centres sharpen</source>
      <translation>观看中心逐渐清晰</translation>
    </message>
    <message>
      <source>KNN does use the labels. Draw a digit on the pad, and the five images most like it will vote.</source>
      <translation>KNN 则会使用标签。在手写板上写一个数字，与它最相似的五幅图像就会投票。</translation>
    </message>
    <message>
      <source>Draw a digit</source>
      <translation>写一个数字</translation>
    </message>
    <message>
      <source>A map of 64 features</source>
      <translation>64 个特征的映射图</translation>
    </message>
    <message>
      <source>A flat view smears these digits together. In the plane that keeps most of their spread, a point's five nearest name its digit fewer than two times in three.</source>
      <translation>平面视图会把这些数字混在一起。在保留了最多方差的平面上，一个点的五个最近点给出正确数字的比例也不到三分之二。</translation>
    </message>
    <message>
      <source>The principal plane</source>
      <translation>主成分平面</translation>
    </message>
    <message>
      <source>A map bends the space to keep neighbours together. There the five nearest are right 98 times in 100 or more, although the map is made without the labels.</source>
      <translation>映射图通过弯曲空间让近邻靠在一起。尽管生成映射图时没有使用标签，图上五个最近点的正确率仍达到 98% 或更高。</translation>
    </message>
    <message>
      <source>The map</source>
      <translation>映射图</translation>
    </message>
    <message>
      <source>The model uses all 64 features in either view, so its accuracy stays the same. On a map, trust who is next to whom, but not the sizes of groups or the gaps between them.</source>
      <translation>无论哪种视图，模型都使用全部 64 个特征，因此准确率不变。在映射图上，可以相信谁与谁相邻，但不要相信各组的大小和组间的距离。</translation>
    </message>
    <message>
      <source>The colours of a picture</source>
      <translation>图片的颜色</translation>
    </message>
    <message>
      <source>Each pixel is a point with three features: red, green and blue. A centre is a colour, so k centres repaint the picture in k colours.</source>
      <translation>每个像素都是一个有红、绿、蓝三个特征的点。一个中心就是一种颜色，所以 k 个中心能用 k 种颜色重画整张图。</translation>
    </message>
    <message>
      <source>6 colours</source>
      <translation>6 种颜色</translation>
    </message>
    <message>
      <source>64 colours</source>
      <translation>64 种颜色</translation>
    </message>
    <message>
      <source>With few, the wide sky gets several and the small balloons get none. Point at a colour to find it, or press Play to watch them settle.</source>
      <translation>颜色少时，大片的天空分到好几种，小气球却一种也分不到。把鼠标移到一种颜色上可找到它，点击“播放”可看颜色如何逐渐稳定。</translation>
    </message>
    <message>
      <source>Give position some weight, and the clusters become patches.</source>
      <translation>给位置一些权重，簇就会变成一块块区域。</translation>
    </message>
    <message>
      <source>Label 1,797 digits with 40 answers</source>
      <translation>用 40 个回答标注 1,797 个数字</translation>
    </message>
    <message>
      <source>These digits have no labels. Type the digit that you see, and watch its colour spread from neighbour to neighbour.</source>
      <translation>这些数字没有标签。键入你看到的数字，观察它的颜色沿着近邻传播开去。</translation>
    </message>
    <message>
      <source>k-means finds the first questions: rows that are typical of a group. Later ones lie between classes, where an answer settles most.</source>
      <translation>最初的问题由 k 均值找出：它们是各组的典型代表。之后的问题位于类别之间，那里的回答最能消除不确定性。</translation>
    </message>
    <message>
      <source>Those rows are no fair sample. After about 40 answers, test the labels on rows drawn at random.</source>
      <translation>这些行不是无偏的样本。回答约 40 个问题后，请用随机抽取的行检验标签。</translation>
    </message>
    <message>
      <source>Check 30 rows at random</source>
      <translation>随机抽查 30 行</translation>
    </message>
    <message>
      <source>Your turn</source>
      <translation>动手练习</translation>
    </message>
    <message>
      <source>k-means by hand</source>
      <translation>手算 k 均值</translation>
    </message>
    <message>
      <source>Now you are the algorithm. The canvas shows a step only once you have given it.</source>
      <translation>现在由你来当算法。答出一步，画布才显示一步。</translation>
    </message>
    <message>
      <source>Start from A and B</source>
      <translation>从 A 和 B 开始</translation>
    </message>
    <message>
      <source>Start from A and C</source>
      <translation>从 A 和 C 开始</translation>
    </message>
  </context>
</TS>